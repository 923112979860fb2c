use crate::{Effect, Resampled, Sampler, Train};
use base::params::Bounds;
use base::{Labelled, Result, Seed, math};
use neighbors::{Neighbors, Norm};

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

    fn targets(&self, counts: &[usize], _: Option<f64>) -> Vec<usize> {
        let mut sizes: Vec<f64> =
            counts.iter().filter(|&&count| count > 0).map(|&count| count as f64).collect();
        let median = math::median(&mut sizes);
        let (smaller, larger): (Vec<f64>, Vec<f64>) =
            sizes.iter().filter(|&&size| size != median).partition(|&&size| size < median);
        let middle = match (
            smaller.iter().copied().reduce(f64::max),
            larger.iter().copied().reduce(f64::min),
        ) {
            (Some(below), Some(above)) => below.midpoint(above),
            (None, None) => median,
            _ => smaller.iter().chain(&larger).sum::<f64>() / (smaller.len() + larger.len()) as f64,
        };
        counts.iter().map(|&count| if count > 0 { middle as usize } else { 0 }).collect()
    }

    fn resample(&self, train: &Train, targets: &[usize], _: Seed) -> Result<Resampled> {
        let (mut output, mut order) = (Resampled::start(train, targets), train.classes_by_size());
        for &class in order.iter().filter(|&&class| train.members[class].len() > targets[class]) {
            let mut keep = vec![true; output.data.y.len()];
            let riskiest_first = self.by_safety(&output.data, class, 1.0);
            riskiest_first[..riskiest_first.len() - targets[class]]
                .iter()
                .for_each(|&row| keep[row] = false);
            output.retain(keep);
        }
        order.sort_by_key(|&class| train.members[class].len());
        for &class in order.iter().filter(|&&class| train.members[class].len() < targets[class]) {
            let safest_first = self.by_safety(&output.data, class, -1.0);
            for &row in safest_first.iter().cycle().take(targets[class] - safest_first.len()) {
                let source = output.origins[row].parents().next();
                output.add(train, source.as_slice());
            }
        }
        Ok(output)
    }
}

impl Soup {
    /// The rows of a class by `direction` times their safety, and then in order. A row is safe among
    /// classes whose size is like that of its own.
    fn by_safety(&self, data: &Labelled, class: usize, direction: f64) -> Vec<usize> {
        let (sizes, rows) = (data.class_counts(), data.rows_by_class().swap_remove(class));
        let nearest =
            Neighbors::within(&data.x, &data.x.all_rows(), &rows, self.k, Norm::Euclidean);
        let likeness = |&other: &u32| {
            let size = sizes[data.y[other as usize]];
            // In whole numbers, so that the order of the neighbours cannot break a tie.
            ((size.min(sizes[class]) as u64) << 32) / size.max(sizes[class]) as u64
        };
        let safety = |member: usize| {
            direction * nearest.of(member, self.k).iter().map(likeness).sum::<u64>() as f64
        };
        let mut ranked: Vec<(f64, usize)> =
            rows.iter().enumerate().map(|(member, &row)| (safety(member), row)).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.into_iter().map(|(_, row)| row).collect()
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
        assert_eq!(Soup::default().targets(&[100, 61, 30, 20, 5], None), [40; 5]);
    }
}
