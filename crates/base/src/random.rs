//! Seeds and random draws. The generator is written out here, because folds and scores must not
//! change with a dependency's version.

/// A point in a tree of random streams. A stream depends on its path from the root alone,
/// never on a thread or on what else was drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Seed(pub u64);

impl Seed {
    pub fn child(self, purpose: &str, index: usize) -> Seed {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&self.0.to_le_bytes()).update(&(index as u64).to_le_bytes());
        let hash = hasher.update(purpose.as_bytes()).finalize();
        Seed(u64::from_le_bytes(*hash.as_bytes().first_chunk().expect("32 bytes")))
    }

    pub fn rng(self) -> Rng {
        let mut counter = self.0;
        Rng { state: std::array::from_fn(|_| split_mix_64(&mut counter)) }
    }
}

/// SplitMix64, with which xoshiro's authors advise filling its state.
fn split_mix_64(counter: &mut u64) -> u64 {
    *counter = counter.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mut mixed = *counter;
    mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

/// Blackman and Vigna's xoshiro256++. Its draws are the same on every platform.
#[derive(Debug, Clone)]
pub struct Rng {
    state: [u64; 4],
}

impl Rng {
    #[inline]
    fn bits(&mut self) -> u64 {
        let [a, b, c, d] = self.state;
        self.state = [a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 17), (b ^ d).rotate_left(45)];
        a.wrapping_add(d).rotate_left(23).wrapping_add(a)
    }

    /// Uniform in [0, 1).
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// Uniform in [-1, 1).
    #[inline]
    pub fn signed_unit(&mut self) -> f64 {
        2.0 * self.unit() - 1.0
    }

    /// -1 or 1.
    #[inline]
    pub fn sign(&mut self) -> f64 {
        1.0_f64.copysign(self.signed_unit())
    }

    /// Uniform in `0..end`.
    #[inline]
    pub fn below(&mut self, end: usize) -> usize {
        // The bias is at most end / 2⁶⁴, and there is no rejection loop to mispredict.
        ((u128::from(self.bits()) * end as u128) >> 64) as usize
    }

    #[inline]
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// An index drawn in proportion to weights, given their running totals.
    #[inline]
    pub fn weighted(&mut self, running_totals: &[f64]) -> usize {
        let (total, others) = running_totals.split_last().expect("at least one weight");
        let point = self.unit() * total;
        others.partition_point(|&reached| reached <= point)
    }

    /// Standard normal, by the polar method on a portable logarithm.
    pub fn normal(&mut self) -> f64 {
        loop {
            let u = self.signed_unit();
            let v = self.signed_unit();
            let square = u * u + v * v;
            if square > 0.0 && square < 1.0 {
                return u * (-2.0 * libm::log(square) / square).sqrt();
            }
        }
    }

    /// Fisher and Yates's shuffle, from the last item down.
    ///
    /// # Panics
    /// If there are 2³² items or more.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        let count = u32::try_from(items.len()).expect("fewer than 2³² items");
        for last in (1..count).rev() {
            items.swap(last as usize, self.below_by_rejection(last + 1));
        }
    }

    /// Exactly uniform in `0..end`. It draws otherwise than [`Self::below`], and every fold
    /// depends on how.
    #[inline]
    fn below_by_rejection(&mut self, end: u32) -> usize {
        let accepted = end << end.leading_zeros();
        loop {
            let product = (self.bits() >> 32) * u64::from(end);
            if (product as u32) < accepted {
                return (product >> 32) as usize;
            }
        }
    }

    /// Deals rows into parts, so that the parts' sizes and their shares of each class differ by at
    /// most one row. Returns each row's part.
    pub fn stratified_parts(
        &mut self,
        labels: &[usize],
        classes: usize,
        parts: usize,
    ) -> Vec<usize> {
        let mut part_of = vec![0; labels.len()];
        let mut turns = (0..parts).cycle();
        for mut rows in crate::rows_by_class(labels, classes) {
            self.shuffle(&mut rows);
            for (row, part) in rows.into_iter().zip(&mut turns) {
                part_of[row] = part;
            }
        }
        part_of
    }

    /// `count` of the items without replacement, or all if there are fewer, in their own order.
    pub fn sample<T: Copy>(&mut self, items: &[T], count: usize) -> Vec<T> {
        if count >= items.len() {
            return items.to_vec();
        }
        // Each item is taken with probability (still wanted) / (still to come).
        let mut sample = items[..=count].to_vec();
        let mut taken = 0;
        for (seen, &item) in items.iter().enumerate() {
            sample[taken] = item;
            taken += usize::from(self.below(items.len() - seen) < count - taken);
        }
        sample.truncate(count);
        sample
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The outputs of the authors' `xoshiro256plusplus.c` and `splitmix64.c`, as the tests of the
    /// `rand_xoshiro` crate list them.
    #[test]
    fn the_generators_give_their_published_vectors() {
        let mut rng = Rng { state: [1, 2, 3, 4] };
        let expected = [
            41943041,
            58720359,
            3588806011781223,
            3591011842654386,
            9228616714210784205,
            9973669472204895162,
            14011001112246962877,
            12406186145184390807,
            15849039046786891736,
            10450023813501588000,
        ];
        assert_eq!(expected.map(|_| rng.bits()), expected);
        assert_eq!(
            Seed(1477776061723855037).rng().state,
            [1985237415132408290, 2979275885539914483, 13511426838097143398, 8488337342461049707]
        );
    }

    /// Recorded from version 0.1.0. Every committed score rests on these streams.
    #[test]
    fn draws_equal_recorded_values() {
        let mut rng = Seed(1).child("folds", 3).rng();
        assert_eq!(rng.unit(), 0.7266409188445396);
        assert_eq!(rng.below(1000), 606);
        assert_eq!(rng.normal(), 1.0160742543558052);
        assert_eq!(rng.sample(&[0, 1, 2, 3, 4, 5, 6, 7], 3), [1, 2, 6]);
        assert_eq!(rng.stratified_parts(&[0, 0, 1, 0, 1, 0, 0, 1], 2, 3), [0, 1, 1, 0, 0, 1, 2, 2]);
        let mut rows: Vec<usize> = (0..100_000).collect();
        rng.shuffle(&mut rows);
        assert_eq!(rows[..5], [48501, 15454, 26093, 37202, 7376]);
        assert_eq!(rng.unit(), 0.5045317125318769);
    }

    #[test]
    fn samples_are_distinct_and_even() {
        let mut rng = Seed(1).rng();
        let mut hits = [0; 5];
        for _ in 0..10_000 {
            let sample = rng.sample(&[0, 1, 2, 3, 4], 2);
            assert!(sample.len() == 2 && sample[0] < sample[1]);
            for item in sample {
                hits[item] += 1;
            }
        }
        assert!(hits.iter().all(|hits| (3800..4200).contains(hits)), "{hits:?}");
    }

    #[test]
    fn a_zero_weight_is_never_drawn() {
        let mut rng = Seed(1).rng();
        let mut hits = [0; 4];
        for _ in 0..4000 {
            hits[rng.weighted(&[0.0, 3.0, 3.0, 4.0])] += 1;
        }
        assert!(hits[0] == 0 && hits[2] == 0 && (2900..3100).contains(&hits[1]), "{hits:?}");
    }
}
