use crate::{Effect, Growth, Resampled, Sampler, Train};
use base::params::{Bounds, Reference};
use base::progress::Task;
use base::{Labelled, Result, Seed, math};
use neighbors::{Neighbors, Norm};
use std::cmp::Reverse;

base::parameters! {
    /// Brings all classes to a middle size: large ones lose their least safe rows, and small ones
    /// copy their safest.
    ///
    /// ```
    /// # use samplers::{Soup, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = Soup::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.y.iter().filter(|&&label| label == "b").count(), 25);
    /// ```
    pub struct Soup {
        /// Neighbours that decide how safe a row is.
        k: usize = 7 => Bounds::NEIGHBOURS,
    }
}

impl Sampler for Soup {
    const NAME: &'static str = "soup";
    const TITLE: &'static str = "SOUP";
    const EFFECT: Effect = Effect::Resizes;
    const REFERENCE: Option<Reference> = Some(Reference::article(
        "M. Janicka and M. Lango and J. Stefanowski",
        "Using information on class interrelations to improve classification of \
         multi-class imbalanced data: a new resampling algorithm",
        "International Journal of Applied Mathematics and Computer Science",
        2019,
    ));

    fn targets(&self, counts: &[usize], _: Growth) -> Vec<usize> {
        let mut sizes: Vec<f64> =
            counts.iter().filter(|&&count| count > 0).map(|&count| count as f64).collect();
        let median = math::median(&mut sizes);
        let (smaller, larger): (Vec<f64>, Vec<f64>) =
            sizes.iter().filter(|&&size| size != median).partition(|&&size| size < median);
        let largest_below = smaller.iter().copied().reduce(f64::max);
        let smallest_above = larger.iter().copied().reduce(f64::min);
        let middle = match (largest_below, smallest_above) {
            (Some(below), Some(above)) => below.midpoint(above),
            (None, None) => median,
            _ => smaller.iter().chain(&larger).sum::<f64>() / (smaller.len() + larger.len()) as f64,
        };
        counts.iter().map(|&count| if count > 0 { middle as usize } else { 0 }).collect()
    }

    fn resample(&self, train: &Train, targets: &[usize], _: Seed) -> Result<Resampled> {
        let mut output = Resampled::start(train, targets);
        let task = Task::start("resizing classes", train.data.y.len());
        let size = |class: usize| train.members[class].len();
        let mut order = train.classes_by_size();
        for &class in order.iter().filter(|&&class| size(class) > targets[class]) {
            let mut rows = task.step(size(class), || self.safety_levels(&output.data, class));
            rows.sort_by_key(|row| row.safety);
            let mut keep = vec![true; output.data.y.len()];
            for least_safe in &rows[..rows.len() - targets[class]] {
                keep[least_safe.row] = false;
            }
            output.retain(keep);
        }
        order.sort_by_key(|&class| size(class));
        for &class in order.iter().filter(|&&class| size(class) < targets[class]) {
            let mut rows = task.step(size(class), || self.safety_levels(&output.data, class));
            rows.sort_by_key(|row| Reverse(row.safety));
            for safest in rows.iter().cycle().take(targets[class] - rows.len()) {
                let source = output.origins[safest.row].parents().next();
                output.add(train, source.as_slice());
            }
        }
        Ok(output)
    }
}

struct SafetyLevel {
    row: usize,
    /// In whole numbers, so that the order of the neighbours cannot break a tie.
    safety: u64,
}

impl Soup {
    /// For the rows of a class, in order. A row is safe among classes whose size is like that of its own.
    fn safety_levels(&self, data: &Labelled, class: usize) -> Vec<SafetyLevel> {
        let sizes = data.class_counts();
        let rows = data.rows_by_class().swap_remove(class);
        let nearest =
            Neighbors::within(&data.x, &data.x.all_rows(), &rows, self.k, Norm::Euclidean);
        let similarity = |&other: &u32| {
            let size = sizes[data.y[other as usize]];
            ((size.min(sizes[class]) as u64) << 32) / size.max(sizes[class]) as u64
        };
        let level = |(member, row)| SafetyLevel {
            row,
            safety: nearest.of(member, self.k).iter().map(similarity).sum(),
        };
        rows.into_iter().enumerate().map(level).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_riskiest_row_goes_and_the_safest_is_copied() {
        let x = ndarray::array![[0.0], [1.0], [2.0], [3.0], [9.0], [9.5], [20.0], [21.0]];
        let output = Soup { k: 1 }
            .fit_resample(x.view(), &[0, 0, 0, 0, 0, 1, 1, 1], &Default::default())
            .unwrap();
        assert_eq!(output.x.as_slice().unwrap(), [0.0, 1.0, 2.0, 3.0, 9.5, 20.0, 21.0, 20.0]);
        assert_eq!(Soup::default().targets(&[100, 61, 30, 20, 5], Growth::Own), [40; 5]);
    }
}
