use rand::seq::SliceRandom;
use rand::{Rng as _, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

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
        Rng(Xoshiro256PlusPlus::seed_from_u64(self.0))
    }
}

/// A generator whose draws are the same on every platform.
#[derive(Debug, Clone)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// Uniform in [0, 1).
    #[inline]
    pub fn unit(&mut self) -> f64 {
        self.0.r#gen()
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
        ((u128::from(self.0.r#gen::<u64>()) * end as u128) >> 64) as usize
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
            let (u, v) = (self.signed_unit(), self.signed_unit());
            let square = u * u + v * v;
            if square > 0.0 && square < 1.0 {
                return u * (-2.0 * libm::log(square) / square).sqrt();
            }
        }
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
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
            rows.into_iter().zip(&mut turns).for_each(|(row, part)| part_of[row] = part);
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

    #[test]
    fn samples_are_distinct_and_even() {
        let mut rng = Seed(1).rng();
        let mut hits = [0; 5];
        for _ in 0..10_000 {
            let sample = rng.sample(&[0, 1, 2, 3, 4], 2);
            assert!(sample.len() == 2 && sample[0] < sample[1]);
            sample.iter().for_each(|&item| hits[item] += 1);
        }
        assert!(hits.iter().all(|hits| (3800..4200).contains(hits)), "{hits:?}");
    }

    #[test]
    fn a_zero_weight_is_never_drawn() {
        let mut rng = Seed(1).rng();
        let mut hits = [0; 4];
        (0..4000).for_each(|_| hits[rng.weighted(&[0.0, 3.0, 3.0, 4.0])] += 1);
        assert!(hits[0] == 0 && hits[2] == 0 && (2900..3100).contains(&hits[1]), "{hits:?}");
    }
}
