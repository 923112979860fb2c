use crate::steps::interpolate::Interpolator;
use crate::{Resampled, Sampler, Train};
use base::params::{Bounds, Reference};
use base::progress::Task;
use base::{Matrix, Result, Rng, Seed, math};
use classifiers::{Classifier, Fit, Svm};

base::parameters! {
    /// SMOTE seeded by support vectors: inwards from those among other classes, and outwards from the rest.
    ///
    /// ```
    /// # use samplers::{SvmSmote, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = SvmSmote::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.y.len(), 80);
    /// ```
    pub struct SvmSmote {
        /// Same-class neighbours to choose a partner from.
        k: usize = 5 => Bounds::NEIGHBOURS,
        /// Neighbours that decide whether a support vector is among other classes.
        m: usize = 10 => Bounds::NEIGHBOURS,
        /// The longest step outwards, as a share of the distance to the partner.
        out_step: f64 = 0.5 => Bounds::between(0.0, 100.0),
        /// The SVM's penalty on rows inside the margin.
        c: f64 = 1.0 => Bounds::POSITIVE,
    }
}

/// The margin is at a decision value of 1, which the SVM meets only to its tolerance.
const MARGIN: f64 = 1.001;

impl Sampler for SvmSmote {
    const NAME: &'static str = "svm-smote";
    const TITLE: &'static str = "SVM-SMOTE";
    const REFERENCE: Option<Reference> = Some(Reference::article(
        "H. M. Nguyen and E. W. Cooper and K. Kamei",
        "Borderline over-sampling for imbalanced data classification",
        "International Journal of Knowledge Engineering and Soft Data Paradigms",
        2009,
    ));

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let growing: Vec<usize> =
            train.shortfalls(targets).iter().map(|&(class, _)| class).collect();
        let key: Vec<u64> =
            growing.iter().map(|&class| class as u64).chain([self.c.to_bits()]).collect();
        let bytes = |_: &_| train.data.y.len();
        let shared =
            train.shared_large("support vectors", &key, bytes, || self.supports(train, &growing));
        let is_support = (*shared).as_ref().map_err(Clone::clone)?;
        let mut smote = Interpolator::new(train, targets, self.k, seed.rng());
        train.grow_classes(targets, |class, count| {
            let m = train.clamp(self.m);
            let others = train.other_class_neighbors(class, m);
            let is_seed =
                |&member: &usize| is_support[train.members[class][member]] && others[member] < m;
            let (in_danger, safe): (Vec<usize>, Vec<usize>) =
                (0..others.len()).filter(is_seed).partition(|&member| 2 * others[member] >= m);
            self.grow(&mut smote, class, count, &in_danger, &safe);
        });
        Ok(smote.output)
    }
}

impl SvmSmote {
    fn grow(
        &self,
        smote: &mut Interpolator,
        class: usize,
        count: usize,
        in_danger: &[usize],
        safe: &[usize],
    ) {
        smote.reach = 1.0;
        let inwards = match (in_danger, safe) {
            ([], []) => {
                smote
                    .output
                    .report(class, "every support vector is noise, so plain SMOTE was used");
                return smote.evenly(class, count);
            }
            ([], _) => 0,
            (_, []) => count,
            _ => (about_half(&mut smote.rng) * (count + 1) as f64) as usize,
        };
        if inwards > 0 {
            smote.evenly_from(class, inwards, in_danger);
        }
        if inwards < count {
            smote.reach = -self.out_step;
            smote.evenly_from(class, count - inwards, safe);
        }
    }

    /// Per row of the `growing` classes, whether it is on or inside its margin against any class.
    fn supports(&self, train: &Train, growing: &[usize]) -> Result<Vec<bool>> {
        let data = train.data;
        let svm = Svm { c: self.c, gamma: Some(gamma(&data.x)) };
        let classes = train.classes_by_size();
        let mut is_support = vec![false; data.y.len()];
        let task = Task::start("finding support vectors", classes.len() * (classes.len() - 1) / 2);
        for (place, &first) in classes.iter().enumerate() {
            for &second in &classes[place + 1..] {
                let rows = [&train.members[first][..], &train.members[second]].concat();
                let is_open = |&row: &usize| !is_support[row] && growing.contains(&data.y[row]);
                let open: Vec<usize> = rows.iter().copied().filter(is_open).collect();
                if open.is_empty() {
                    task.advance(1);
                    continue;
                }
                let pair = data.select(&rows);
                let predict = || svm.fit_predict(Fit::new(&pair, Seed(0)), &data.x.select(&open));
                for (&row, scores) in open.iter().zip(task.step(1, predict)?[0].scores.iter()) {
                    // With two classes, a score is the logistic function of the decision value.
                    let own = scores[data.y[row]];
                    is_support[row] = libm::log(own / (1.0 - own)) <= MARGIN;
                }
            }
        }
        Ok(is_support)
    }
}

/// The SVM's own choice for all rows, so that every pair of classes has the same kernel.
fn gamma(x: &Matrix) -> f64 {
    let values = x.values();
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
    if squares > 0.0 { x.rows() as f64 / squares } else { 1.0 }
}

/// A draw from Beta(10, 10), which is the median of 19 uniform draws.
fn about_half(rng: &mut Rng) -> f64 {
    math::median(&mut [(); 19].map(|()| rng.unit()))
}
