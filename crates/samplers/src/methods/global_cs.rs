use crate::{Resampled, Sampler, Train};
use base::params::Reference;
use base::{Result, Seed};

base::parameters! {
    /// Copies each class's rows in turn, which is nearly the same as weighting them.
    ///
    /// ```
    /// # use samplers::{GlobalCs, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = GlobalCs {}.fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.x.row(60), x.row(40));
    /// ```
    pub struct GlobalCs {}
}

impl Sampler for GlobalCs {
    const NAME: &'static str = "global-cs";
    const TITLE: &'static str = "Global-CS";
    const REFERENCE: Option<Reference> = Some(Reference::in_proceedings(
        "Z. Zhou and X. Liu",
        "On multi-class cost-sensitive learning",
        "Proceedings of the 21st National Conference on Artificial Intelligence",
        2006,
    ));

    fn resample(&self, train: &Train, targets: &[usize], _: Seed) -> Result<Resampled> {
        let mut output = Resampled::start(train, targets);
        for (class, count) in train.shortfalls(targets) {
            for &row in train.members[class].iter().cycle().take(count) {
                output.add(train, &[row]);
            }
        }
        Ok(output)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_copied_cyclically() {
        let x = ndarray::array![[0.0], [0.0], [0.0], [0.0], [0.0], [7.0], [9.0]];
        let output = GlobalCs {}
            .fit_resample(x.view(), &[0, 0, 0, 0, 0, 1, 1], &Default::default())
            .unwrap();
        assert_eq!(output.x.as_slice().unwrap()[7..], [7.0, 9.0, 7.0]);
    }
}
