//! Small examples with answers worked out by hand, which plain SMOTE would fail.

mod baselines;
mod papers;

use samplers::*;

fn plane(classes: &[&[[f64; 2]]]) -> Labelled {
    let y = classes.iter().enumerate().flat_map(|(class, rows)| vec![class; rows.len()]).collect();
    Labelled { x: Matrix::from(&classes.concat()[..]), y, classes: classes.len() }
}

/// Points along y = 0.
fn line(classes: &[&[f64]]) -> Labelled {
    let points: Vec<Vec<[f64; 2]>> =
        classes.iter().map(|xs| xs.iter().map(|&x| [x, 0.0]).collect()).collect();
    plane(&points.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

fn steps(from: f64, step: f64, count: u32) -> Vec<f64> {
    (0..count).map(|i| from + step * f64::from(i)).collect()
}

fn ratio(percent: f64, past_balance: bool) -> Growth {
    Growth::Ratio { percent, past_balance }
}

fn run_to(sampler: &impl Sampler, data: &Labelled, targets: &[usize]) -> Resampled {
    sampler.resample(&Train::new(data), targets, Seed(1)).unwrap()
}

fn traced(ccr: &McCcr, data: &Labelled) -> Vec<Step> {
    let mut train = Train::new(data);
    let targets = ccr.targets(&train.counts(), Growth::Own);
    let untraced = ccr.resample(&train, &targets, Seed(1));
    assert_eq!(train.take_steps(), []);
    train.traced = true;
    assert_eq!(ccr.resample(&train, &targets, Seed(1)), untraced);
    train.take_steps()
}

fn run(sampler: &impl Sampler, data: &Labelled) -> Resampled {
    run_to(sampler, data, &sampler.targets(&data.class_counts(), Growth::Own))
}

/// Each new row with its seed.
fn new_rows(output: &Resampled) -> Vec<(&[f64], usize)> {
    let new = output
        .data
        .x
        .iter()
        .zip(&output.origins)
        .filter(|(_, origin)| matches!(origin, Origin::Synthetic(_)));
    new.map(|(row, origin)| (row, origin.parents().next().unwrap())).collect()
}

fn seeded_by(output: &Resampled, seed: usize) -> usize {
    new_rows(output).iter().filter(|new| new.1 == seed).count()
}

fn new_between(output: &Resampled, from: f64, to: f64) -> usize {
    new_rows(output).iter().filter(|(row, _)| (from..=to).contains(&row[0])).count()
}

fn kept(output: &Resampled, row: u32) -> bool {
    output.origins.contains(&Origin::Original(row))
}
