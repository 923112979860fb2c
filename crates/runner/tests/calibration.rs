//! How often a verdict on one data set is significant: seldom on noise, and mostly on a real effect.

mod common;

use base::Seed;
use common::{Desk, table};
use itertools::{Itertools, iproduct};
use metrics::Metric;
use records::{Lineup, Manifest, Results};
use report::Slice;

#[derive(Debug, Clone, Copy)]
struct Design {
    name: &'static str,
    split: Split,
    /// Each has its own centre and its own share of the rare class.
    groups: Option<usize>,
}

#[derive(Debug, Clone, Copy)]
enum Split {
    Drawn(usize),
    Fixed(usize),
    HoldOut,
    /// Six rows have each time.
    Time(usize),
    /// The last third of those.
    LaterHoldOut,
}

const DESIGNS: [Design; 12] = [
    Design { name: "10 random folds", split: Split::Drawn(10), groups: None },
    Design { name: "5 random folds", split: Split::Drawn(5), groups: None },
    Design { name: "2 random folds", split: Split::Drawn(2), groups: None },
    Design { name: "5 fixed folds", split: Split::Fixed(5), groups: None },
    Design { name: "3 groups in 3 folds", split: Split::Drawn(3), groups: Some(3) },
    Design { name: "5 groups in 3 folds", split: Split::Drawn(3), groups: Some(5) },
    Design { name: "8 groups in 5 folds", split: Split::Drawn(5), groups: Some(8) },
    Design { name: "30 groups in 5 folds", split: Split::Drawn(5), groups: Some(30) },
    Design { name: "Hold-out", split: Split::HoldOut, groups: None },
    Design { name: "Hold-out of 10 of 30 groups", split: Split::HoldOut, groups: Some(30) },
    Design { name: "4 folds by time", split: Split::Time(4), groups: None },
    Design { name: "Hold-out of later rows", split: Split::LaterHoldOut, groups: None },
];

/// The first two are deterministic, and the others random.
const METHODS: &str = r#"
tables = []
plots = []
[[samplers]]
name = "none"
[[samplers]]
name = "none"
label = "weights"
with = { class_weight = "balanced" }
[[samplers]]
name = "random-under"
[[samplers]]
name = "smote"
"#;
const DETERMINISTIC: [usize; 2] = [1, 0];
const RANDOM: [usize; 2] = [3, 0];
const BOTH_RANDOM: [usize; 2] = [3, 2];

#[derive(Clone, Copy)]
struct Population {
    rows: usize,
    rare_share: f64,
    /// How far the rare class lies from the other, in standard deviations.
    signal: f64,
}

const NOISE: Population = Population { rows: 150, rare_share: 0.2, signal: 0.0 };
const RARE_NOISE: Population = Population { rows: 240, rare_share: 0.05, signal: 0.0 };
/// Doing nothing finds few of the rare rows here, and rebalancing finds most.
const EFFECT: Population = Population { rows: 1500, rare_share: 0.08, signal: 1.3 };

impl Design {
    fn data(self, population: Population, run: usize) -> String {
        let mut rng = Seed(7).child(self.name, run).rng();
        let count = self.groups.unwrap_or(1);
        let spread = if self.groups.is_some() { 1.0 } else { 0.0 };
        let centres = (0..count).map(|_| spread * rng.normal()).collect_vec();
        let shares = (0..count)
            .map(|_| population.rare_share * (1.0 + 0.7 * spread * rng.signed_unit()))
            .collect_vec();
        let is_timed = matches!(self.split, Split::Time(_) | Split::LaterHoldOut);
        table("a,b,group,part,y", population.rows, |row| {
            let group = row % count;
            let unit = if self.groups.is_some() { group } else { row };
            let part = match self.split {
                Split::Drawn(_) => String::new(),
                Split::Fixed(folds) => (unit % folds).to_string(),
                Split::HoldOut => if unit % 3 == 0 { "test" } else { "train" }.to_owned(),
                Split::Time(_) => String::new(),
                Split::LaterHoldOut => {
                    if row / 6 >= population.rows / 9 { "test" } else { "train" }.to_owned()
                }
            };
            // The first rows make sure that the rare class is on both sides of any split.
            let is_rare =
                rng.unit() < shares[group] || row < 2 || (is_timed && row + 1 == population.rows);
            let group = if is_timed { row / 6 } else { group };
            let a = rng.normal() + if is_rare { population.signal } else { 0.0 };
            let b = rng.normal() + centres[row % count];
            format!("{a:.4},{b:.4},{group},{part},{}", u8::from(is_rare))
        })
    }

    /// An experiment on these runs' data, which it writes to the desk.
    fn experiment(
        self,
        desk: &Desk,
        population: Population,
        runs: std::ops::Range<usize>,
        classifiers: &[&str],
    ) -> String {
        let (folds, keys) = match (self.split, self.groups) {
            (Split::Drawn(folds), None) => (folds, "ignore = ['group', 'part']"),
            (Split::Drawn(folds), Some(_)) => (folds, "group = 'group', ignore = ['part']"),
            (Split::Time(folds), _) => (folds, "time = 'group', ignore = ['part']"),
            (Split::LaterHoldOut, _) => (2, "time = 'group', fold = 'part'"),
            (_, None) => (2, "fold = 'part', ignore = ['group']"),
            (_, Some(_)) => (2, "fold = 'part', group = 'group'"),
        };
        let entry = |run: usize| {
            desk.write(&format!("{run}.csv"), &self.data(population, run));
            format!("{{ path = '{run}.csv', {keys} }}")
        };
        let datasets = runs.map(entry).join(", ");
        let classifiers =
            classifiers.iter().map(|name| format!("[[classifiers]]\nname = '{name}'\n")).join("");
        format!(
            "datasets = [{datasets}]\nmetrics = ['avacc', 'auc']\nvalidation.folds = {folds}\n{METHODS}{classifiers}"
        )
    }

    /// Many data sets in one experiment, with each number of repeats. Each set is tested alone.
    fn results<const N: usize>(
        self,
        population: Population,
        runs: usize,
        classifiers: &[&str],
        repeats: [usize; N],
    ) -> [Results; N] {
        let desk = Desk::with(&[]);
        desk.write("e.toml", &self.experiment(&desk, population, 0..runs, classifiers));
        repeats.map(|repeats| {
            desk.run(&format!("e.toml --repeats {repeats} --out r{repeats} --jobs 1"));
            let folder = desk.path(&format!("r{repeats}"));
            Results::read(&folder, Manifest::read(&folder).unwrap().run.unwrap()).unwrap()
        })
    }
}

/// The share of the data sets on which the pair differs significantly.
fn rate(results: &Results, metric: Metric, lineup: &Lineup, pair: [usize; 2]) -> f64 {
    let slice = Slice { results, metric, lineup, condition: 0 };
    let runs = results.experiment().datasets.len();
    let is_significant = |&run: &usize| slice.paired_t(run, pair).is_some_and(|gap| gap.p < 0.05);
    (0..runs).filter(is_significant).count() as f64 / runs as f64
}

fn lineups(results: &Results) -> Vec<Lineup> {
    Lineup::of_view(results.experiment(), &results.experiment().tables[0])
}

/// The rate for AvAcc with the only classifier.
fn power(results: &Results, pair: [usize; 2]) -> f64 {
    rate(results, Metric::AvAcc, &lineups(results)[0], pair)
}

/// A rate for each metric, classifier and pair.
fn rates(results: &Results) -> Vec<f64> {
    let lineups = lineups(results);
    iproduct!([Metric::AvAcc, Metric::Auc], &lineups, [DETERMINISTIC, RANDOM, BOTH_RANDOM])
        .map(|(metric, lineup, pair)| rate(results, metric, lineup, pair))
        .collect()
}

#[test]
fn noise_is_seldom_significant_in_any_design() {
    for (design, noise) in iproduct!(DESIGNS, [NOISE, RARE_NOISE]) {
        for results in design.results(noise, 60, &["knn"], [1, 4]) {
            let rates = rates(&results);
            // At a true rate of 5%, one count in 1,300 passes 9 of 60.
            assert!(
                stats::mean(&rates) <= 0.05 && rates.iter().all(|&rate| rate <= 0.15),
                "{}, {} repeats: {rates:?}",
                design.name,
                results.experiment().validation.repeats
            );
        }
    }
}

#[test]
fn a_real_effect_is_found_in_every_design() {
    for design in DESIGNS {
        let [results] = design.results(EFFECT, 10, &["logistic"], [3]);
        for pair in [DETERMINISTIC, RANDOM] {
            let rate = power(&results, pair);
            assert!(rate >= 0.5, "{}: {rate}", design.name);
        }
    }
}

#[test]
fn the_sentences_about_a_winner_picked_afterwards_are_seldom_significant() {
    const RUNS: usize = 15;
    let mut significant = 0;
    for (design, run) in iproduct!(DESIGNS, 0..RUNS) {
        let desk = Desk::with(&[]);
        desk.write("e.toml", &design.experiment(&desk, NOISE, run..run + 1, &["knn"]));
        let verdict = desk.run("e.toml --repeats 3 --jobs 1").stdout.replace('\n', " ");
        assert!(verdict.contains("doing nothing"), "{verdict}");
        let is_calm =
            verdict.contains("cannot be told apart") && !verdict.contains("is significant");
        significant += usize::from(!is_calm);
    }
    assert!(significant * 20 <= DESIGNS.len() * RUNS, "{significant}");
}

#[test]
#[ignore = "takes minutes; prints the table of docs/validation.md"]
fn measure() {
    let percent = |rate: f64| format!("{:.1}", 100.0 * rate);
    let summary = |results: Results| {
        let rates = rates(&results);
        let worst = rates.iter().copied().fold(0.0, f64::max);
        format!("{} ({})", percent(stats::mean(&rates)), percent(worst))
    };
    let wanted = std::env::var("DESIGN").unwrap_or_default();
    for design in DESIGNS.into_iter().filter(|design| design.name.contains(&wanted)) {
        let noise = [NOISE, RARE_NOISE]
            .into_iter()
            .flat_map(|noise| design.results(noise, 300, &["knn", "cart"], [1, 10]).map(summary))
            .join(" | ");
        let power = design
            .results(EFFECT, 50, &["logistic"], [1, 10])
            .map(|results| format!("{:.0}", 100.0 * power(&results, RANDOM)));
        println!("| {} | {noise} | {} |", design.name, power.join(" | "));
    }
}
