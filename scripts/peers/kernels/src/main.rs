//! `kernels METHOD RUNS FILE COLUMNS TEST_ROWS [KEY=VALUE]...` prints the seconds of the median run.
//!
//! The file holds rows of doubles, each with its class last. The first `TEST_ROWS` are predicted.

use base::params::{Settings, Value};
use base::{Labelled, Matrix, Seed};
use cpu_time::ProcessTime;
use hessboost::config::GrowPolicy;
use hessboost::objective::Multiclass;
use hessboost::prelude::{DMatrix, Objective, RegLoss, TrainingParams, train};
use linfa::prelude::Fit;
use neighbors::{Neighbors, Norm};
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::tree::decision_tree_classifier::DecisionTreeClassifier;
use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn read(path: &str, columns: usize) -> std::io::Result<Labelled> {
    let bytes = std::fs::read(path)?;
    let (mut x, mut y) =
        (Matrix::with_capacity(bytes.len() / 8 / (columns + 1), columns), Vec::new());
    for row in bytes.as_chunks::<8>().0.chunks_exact(columns + 1) {
        let row: Vec<f64> = row.iter().map(|&bytes| f64::from_ne_bytes(bytes)).collect();
        x.push(&row[..columns]);
        y.push(row[columns] as usize);
    }
    Ok(Labelled { x, classes: y.iter().max().map_or(0, |last| last + 1), y })
}

fn median_of<T>(runs: usize, work: impl Fn() -> T) -> f64 {
    let by_cpu = std::env::var("CLOCK").is_ok_and(|clock| clock == "cpu");
    let time = |_| {
        let (cpu, wall) = (ProcessTime::now(), Instant::now());
        black_box(work());
        if by_cpu { cpu.elapsed() } else { wall.elapsed() }.as_secs_f64()
    };
    let mut times: Vec<f64> = (0..runs).map(time).collect();
    times.sort_by(f64::total_cmp);
    times[runs / 2]
}

/// As cases_boosting.py sets XGBoost.
fn hessboost_params(classes: usize) -> hessboost::error::Result<TrainingParams> {
    let objective = match classes {
        2 => Objective::BinaryLogistic(RegLoss::default()),
        _ => Objective::Softprob(Multiclass::new(classes)?),
    };
    TrainingParams::builder()
        .objective(objective)
        .eta(0.1)
        .grow_policy(GrowPolicy::LossGuide)
        .max_leaves(31)
        .unlimited_depth()
        .max_bin(255)
        .build()
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [method, runs, path, columns, test_rows, settings @ ..] = &arguments[..] else {
        return Err("too few arguments".into());
    };
    let (runs, data) = (runs.parse()?, read(path, columns.parse()?)?);
    let given: Settings = settings
        .iter()
        .filter_map(|setting| setting.split_once('='))
        .map(|(key, value)| (key.to_owned(), Value::parse(value)))
        .collect();

    let seconds = if let Some(entry) =
        samplers::registry().iter().find(|entry| entry.about.name == *method)
    {
        median_of(runs, || {
            entry.resample_in_units(&given, &data, &Default::default()).expect("valid input")
        })
    } else if let Some(entry) = classifiers::registry()
        .iter()
        .chain(ensembles::registry().iter())
        .find(|entry| entry.about.name == *method)
    {
        let (settings, test) = (
            [entry.about.resolve(&given)?],
            data.x.select(&(0..test_rows.parse()?).collect::<Vec<_>>()),
        );
        median_of(runs, || {
            entry
                .predict_each(&settings, classifiers::Fit::new(&data, Seed(1)), &test)
                .remove(0)
                .expect("valid input")
        })
    } else if method == "neighbors" {
        median_of(runs, || {
            Neighbors::within(&data.x, &data.x.all_rows(), &data.x.all_rows(), 5, Norm::Euclidean)
        })
    } else if method == "linfa-trees" {
        let dataset = linfa::Dataset::new(data.x.into(), ndarray::Array1::from(data.y));
        median_of(runs, || {
            linfa_trees::DecisionTree::<f64, usize>::params().fit(&dataset).expect("valid input")
        })
    } else if method == "smartcore" {
        let x = DenseMatrix::from_2d_vec(&data.x.iter().map(<[f64]>::to_vec).collect())?;
        let y: Vec<u32> = data.y.iter().map(|&class| class as u32).collect();
        median_of(runs, || {
            DecisionTreeClassifier::fit(&x, &y, Default::default()).expect("valid input")
        })
    } else if method == "hessboost" {
        let booster = hessboost_params(data.classes)?;
        let x: Vec<f32> = data.x.values().iter().map(|&value| value as f32).collect();
        let y: Vec<f32> = data.y.iter().map(|&class| class as f32).collect();
        // Its matrix keeps the bins of an earlier fit, so each run makes its own.
        let rows = || DMatrix::from_dense(&x, y.len(), data.x.columns())?.with_labels(&y);
        median_of(runs, || {
            rows().and_then(|rows| train(&booster, &rows, 100)).expect("valid input")
        })
    } else {
        return Err(format!("unknown method {method}").into());
    };
    println!("{seconds}");
    Ok(())
}
