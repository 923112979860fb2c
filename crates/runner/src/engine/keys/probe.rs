//! What a method really outputs on a small fixed data set. It changes with the shared arithmetic
//! and the dependencies that the method calls, whose text no key holds.

use base::params::{About, Kind, Settings};
use base::progress::catch_panic;
use base::{Labelled, Matrix, Result, Scale, Seed};
use classifiers::{ClassifierEntry, Fit};
use data::{Encoder, Training};
use metrics::{FoldResult, Metric};
use noise::Flips;
use records::Key;
use samplers::{SamplerEntry, Train};

pub fn sampler(entry: &SamplerEntry) -> Key {
    let data = rows("training");
    let train = Train::new(&data);
    probe(&entry.about, |settings| {
        let output = entry.resample(settings, &train, Seed(1))?;
        let mut bytes = bytes_of(&output.data.x, &output.data.y);
        for fallback in output.fallbacks {
            bytes.extend(format!("{} {}", fallback.class, fallback.what).bytes());
        }
        Ok(bytes)
    })
}

/// An ensemble is probed with its default sampler alone, as the others have probes of their own.
pub fn classifier(entry: &ClassifierEntry) -> Key {
    let mut entry = entry.clone();
    for param in entry.about.params.iter_mut().filter(|param| param.name == base::params::SAMPLER) {
        param.kind = Kind::Choice(&[]);
    }
    let train = rows("training");
    let test = rows("test");
    probe(&entry.about, |settings| {
        let prediction = entry.fit(settings, Fit::new(&train, Seed(1)))?.predict(&test.x)?;
        Ok(bytes_of(&prediction.scores, &prediction.labels))
    })
}

/// The same for what surrounds the methods: folds, noise, encoding and metrics.
pub fn protocol() -> Key {
    let dataset = data::builtin::load("lymphography").expect("a built-in set");
    let classes = dataset.classes.len();
    let (rows, _) = data::folds::split(&data::folds::outer(&dataset, 3, Seed(1)), 0);
    let training = Training::new(&dataset, &rows, Seed(1));
    let truth = training.labels_of(&rows);
    let mut noisy = truth.clone();
    let mut rng = Seed(1).rng();
    noise::flip_labels(&mut noisy, classes, 0.3, None, Flips::Uniform, &mut rng);

    let mut bytes = Vec::new();
    for scale in [Scale::MinMax, Scale::Standard, Scale::Robust] {
        bytes.extend(bytes_of(&Encoder::learn(&training, scale).1, &noisy));
    }
    let scores: Vec<f64> = (0..classes * rows.len()).map(|_| rng.unit()).collect();
    let result = FoldResult::new(&truth, &noisy, &scores, None, Metric::ALL);
    // By name, so that a new metric of labels changes no key.
    for metric in
        [Metric::AvAcc, Metric::Cba, Metric::Mgm, Metric::Cen, Metric::FMeasure, Metric::Mcc]
    {
        bytes.extend(format!("{:?}", result.score(metric, None)).bytes());
    }
    bytes.extend(format!("{:?}", result.from_scores).bytes());
    Key::of(bytes)
}

fn probe(about: &About, output: impl Fn(&Settings) -> Result<Vec<u8>>) -> Key {
    let hash = |given: Settings| match catch_panic(|| output(&about.resolve(&given)?)) {
        Ok(Ok(bytes)) => Key::of(bytes).to_string(),
        Ok(Err(_)) => "error".to_owned(),
        Err(_) => "panic".to_owned(),
    };
    Key::of(variants(about).into_iter().map(hash).collect::<String>())
}

/// The defaults, each other choice, and all numbers moved at once: a choice usually takes another
/// path through shared code, and a number, such as a norm's `p`, now and then.
fn variants(about: &About) -> Vec<Settings> {
    let mut variants = vec![Settings::new()];
    let mut numbers = Settings::new();
    for param in &about.params {
        let alternatives =
            param.alternatives().into_iter().map(|value| (param.name.clone(), value));
        match param.kind {
            Kind::Flag | Kind::Choice(_) => variants.extend(alternatives.map(|one| [one].into())),
            _ => {
                let mut moved = numbers.clone();
                moved.extend(alternatives.take(1));
                // Some parameters exclude each other, and an error would probe nothing.
                if about.resolve(&moved).is_ok() {
                    numbers = moved;
                }
            }
        }
    }
    if !numbers.is_empty() {
        variants.push(numbers);
    }
    variants
}

/// Three unequal classes that overlap, with two measurements, a column of few values and a flag.
fn rows(purpose: &str) -> Labelled {
    let mut rng = Seed(1).child(purpose, 0).rng();
    let mut y = [vec![0; 30], vec![1; 16], vec![2; 8]].concat();
    rng.shuffle(&mut y);
    let mut x = Matrix::with_capacity(y.len(), 4);
    for &class in &y {
        x.push(&[
            0.5 * rng.unit() + 0.25 * class as f64,
            0.6 * rng.unit() + if class == 1 { 0.4 } else { 0.0 },
            0.125 * rng.below(3 + class) as f64,
            if rng.unit() < 0.15 { 1.0 } else { 0.0 },
        ]);
    }
    Labelled { x, y, classes: 3 }
}

fn bytes_of(values: &Matrix, labels: &[usize]) -> Vec<u8> {
    let values = values.values().iter().map(|value| value.to_bits());
    let labels = labels.iter().map(|&label| label as u64);
    values.chain(labels).flat_map(u64::to_le_bytes).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Registry;
    use std::collections::HashSet;

    /// A method that gave up on the probe's rows, or left them alone, would hide its arithmetic.
    #[test]
    fn the_rows_put_every_method_to_work() {
        let registry = Registry::builtin();
        let data = rows("training");
        let mut outputs = HashSet::new();
        for entry in &registry.samplers {
            let output =
                entry.resample(&entry.about.defaults(), &Train::new(&data), Seed(1)).unwrap();
            let name = &entry.about.name;
            assert!(outputs.insert(bytes_of(&output.data.x, &output.data.y)), "{name}");
        }
        for entry in &registry.classifiers {
            let model = entry.fit(&entry.about.defaults(), Fit::new(&data, Seed(1))).unwrap();
            let labels = model.predict(&data.x).unwrap().labels;
            assert!((0..3).all(|class| labels.contains(&class)), "{}", entry.about.name);
        }
    }
}
