mod many_means;

use crate::{Effect, Resampled, Sampler, Train};
use base::progress::Task;
use base::{Result, Seed};
use neighbors::squared_distance;

base::choice! {
    pub enum Voting {
        Soft = "soft",
        Hard = "hard",
    }
}

base::parameters! {
    /// Replaces each class with the centres of as many k-means clusters as the smallest class has rows.
    ///
    /// ```
    /// # use samplers::{ClusterCentroids, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = ClusterCentroids::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.y.len(), 20);
    /// ```
    pub struct ClusterCentroids {
        /// `soft` gives a cluster's centre, and `hard` its row that is nearest to the centre.
        voting: Voting = Voting::Soft,
    }
}

impl Sampler for ClusterCentroids {
    const NAME: &'static str = "cluster-centroids";
    const TITLE: &'static str = "Cluster Centroids";
    const EFFECT: Effect = Effect::Removes;

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let x = &train.data.x;
        let mut output = Resampled::start(train, targets);
        let mut keep = vec![true; x.rows()];
        let mut rng = seed.rng();
        let surpluses = train.surpluses(targets);
        let task = Task::start("undersampling", surpluses.len());
        for (class, target) in surpluses {
            let members = &train.members[class];
            for &row in members {
                keep[row] = false;
            }
            let clusters = task.step(1, || many_means::cluster(x, members, target, &mut rng));
            for rows in &clusters {
                let centre = x.mean(rows);
                let square = |&row: &usize| squared_distance(x.row(row), &centre);
                let nearest = rows.iter().copied().min_by(|a, b| square(a).total_cmp(&square(b)));
                let nearest = nearest.expect("a cluster has rows");
                if self.voting == Voting::Hard {
                    keep[nearest] = true;
                } else {
                    output.add_row(&centre, class, &[nearest]);
                    keep.push(true);
                }
            }
            if clusters.len() < target {
                output.report(class, "too few distinct clusters, so random rows fill the gap");
                let unused: Vec<usize> =
                    members.iter().copied().filter(|&row| !keep[row]).collect();
                for row in rng.sample(&unused, target - clusters.len()) {
                    keep[row] = true;
                }
            }
        }
        output.retain(keep);
        Ok(output)
    }
}
