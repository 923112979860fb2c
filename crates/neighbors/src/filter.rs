//! Single-precision kernels with a query in each vector lane. Their results only decide what is
//! measured exactly, so they may round differently from CPU to CPU.
//!
//! `MANHATTAN` selects that distance; otherwise it is the squared Euclidean one.

use pulp::Simd;

pub const LANES: usize = 32;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    pub const fn all(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn vectors<S: Simd>(&self) -> &[S::f32s] {
        S::as_simd_f32s(&self.0).0
    }

    #[inline(always)]
    fn vectors_mut<S: Simd>(&mut self) -> &mut [S::f32s] {
        S::as_mut_simd_f32s(&mut self.0).0
    }

    #[inline(always)]
    pub fn min<S: Simd>(mut self, simd: S, other: &Self) -> Self {
        for (own, &other) in self.vectors_mut::<S>().iter_mut().zip(other.vectors::<S>()) {
            *own = simd.min_f32s(*own, other);
        }
        self
    }

    /// Whether any lane is at or below its limit.
    #[inline(always)]
    pub fn any_within<S: Simd>(&self, simd: S, limits: &Self) -> bool {
        let mut any =
            simd.less_than_or_equal_f32s(self.vectors::<S>()[0], limits.vectors::<S>()[0]);
        for (&own, &limit) in self.vectors::<S>().iter().zip(limits.vectors::<S>()).skip(1) {
            any = simd.or_m32s(any, simd.less_than_or_equal_f32s(own, limit));
        }
        simd.first_true_m32s(any) < S::F32_LANES
    }

    /// A bit for each such lane.
    #[inline(always)]
    pub fn within<S: Simd>(&self, simd: S, limits: &Self) -> u32 {
        // pulp has no portable way from a mask to bits, but sums of powers of two are exact.
        const POWERS: Lanes = {
            let mut powers = Lanes::all(0.0);
            let mut lane = 0;
            while lane < LANES {
                powers.0[lane] = (1 << (lane % 16)) as f32;
                lane += 1;
            }
            powers
        };
        let mut halves = [simd.splat_f32s(0.0); 2];
        let vectors = self.vectors::<S>().iter().zip(limits.vectors::<S>());
        for (number, ((&own, &limit), &power)) in vectors.zip(POWERS.vectors::<S>()).enumerate() {
            let half = &mut halves[number * S::F32_LANES / 16];
            *half = simd.add_f32s(
                *half,
                simd.select_f32s(
                    simd.less_than_or_equal_f32s(own, limit),
                    power,
                    simd.splat_f32s(0.0),
                ),
            );
        }
        simd.reduce_sum_f32s(halves[0]) as u32 | (simd.reduce_sum_f32s(halves[1]) as u32) << 16
    }

    /// Inserts these values into each lane's ascending list, whose largest value drops out.
    #[inline(always)]
    pub fn insert_into<S: Simd>(mut self, simd: S, ascending: &mut [Self]) {
        for place in ascending {
            for (carried, held) in self.vectors_mut::<S>().iter_mut().zip(place.vectors_mut::<S>())
            {
                (*held, *carried) =
                    (simd.min_f32s(*held, *carried), simd.max_f32s(*held, *carried));
            }
        }
    }
}

/// The distance from each query to a box. `queries` are stored column by column.
#[inline(always)]
pub fn to_box<S: Simd, const MANHATTAN: bool>(
    simd: S,
    queries: &[Lanes],
    lowest: &[f32],
    highest: &[f32],
) -> Lanes {
    let mut sums = Lanes::all(0.0);
    for ((column, &lowest), &highest) in queries.iter().zip(lowest).zip(highest) {
        for (sum, &query) in sums.vectors_mut::<S>().iter_mut().zip(column.vectors::<S>()) {
            let gap = simd.sub_f32s(
                query,
                simd.min_f32s(
                    simd.max_f32s(query, simd.splat_f32s(lowest)),
                    simd.splat_f32s(highest),
                ),
            );
            *sum = if MANHATTAN {
                simd.add_f32s(*sum, simd.abs_f32s(gap))
            } else {
                simd.mul_add_e_f32s(gap, gap, *sum)
            };
        }
    }
    sums
}

/// The distance from each query to each of `ROWS` rows, which are stored column by column within
/// `group`, starting at `first`. Squared distances are put together from the squared lengths.
#[inline(always)]
pub fn to_rows<S: Simd, const MANHATTAN: bool, const ROWS: usize, const GROUP: usize>(
    simd: S,
    (queries, query_lengths): (&[Lanes], &Lanes),
    (group, row_lengths): (&[[f32; GROUP]], [f32; GROUP]),
    first: usize,
) -> [Lanes; ROWS] {
    let mut distances = [Lanes::all(0.0); ROWS];
    // Two vectors of queries at a time, so that all sums stay in registers.
    for pair in (0..LANES / S::F32_LANES).step_by(2) {
        let mut sums = [[simd.splat_f32s(0.0); 2]; ROWS];
        for (queries, values) in queries.iter().zip(group) {
            let queries = [queries.vectors::<S>()[pair], queries.vectors::<S>()[pair + 1]];
            for (sums, &value) in sums.iter_mut().zip(&values[first..first + ROWS]) {
                let value = simd.splat_f32s(value);
                for (sum, query) in sums.iter_mut().zip(queries) {
                    *sum = if MANHATTAN {
                        simd.add_f32s(*sum, simd.abs_f32s(simd.sub_f32s(query, value)))
                    } else {
                        simd.mul_add_e_f32s(query, value, *sum)
                    };
                }
            }
        }
        for (row, (distances, sums)) in distances.iter_mut().zip(sums).enumerate() {
            for (half, sum) in sums.into_iter().enumerate() {
                let lengths = simd.add_f32s(
                    query_lengths.vectors::<S>()[pair + half],
                    simd.splat_f32s(row_lengths[first + row]),
                );
                distances.vectors_mut::<S>()[pair + half] = if MANHATTAN {
                    sum
                } else {
                    simd.mul_add_e_f32s(simd.splat_f32s(-2.0), sum, lengths)
                };
            }
        }
    }
    distances
}
