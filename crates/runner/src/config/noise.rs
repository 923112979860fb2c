//! `[noise]`.

use super::Layers;
use base::Result;
use itertools::Itertools;
use records::{DatasetInfo, Noise, NoiseKind};

pub fn check(layers: &Layers, noise: &Noise) -> Result<()> {
    let require = |key: &str, holds: bool, message: &str| {
        layers.place(&format!("noise.{key}")).require(holds, || message.to_owned())
    };
    let Noise { kind, levels, classes, matrix } = noise;
    let is_gaussian = *kind == NoiseKind::Gaussian;
    let (most, range) = match is_gaussian {
        true => (100.0, "`levels` run from 0 to 100 standard deviations"),
        false => (1.0, "`levels` are shares from 0 to 1: write 0.05 for 5%"),
    };
    require(
        "levels",
        levels.iter().all(|level| level.is_sign_positive() && *level <= most),
        range,
    )?;
    require(
        "levels",
        levels.iter().map(|own| own.to_bits()).all_unique(),
        "a level is listed twice",
    )?;

    let are_counts = classes.iter().all_unique() && !classes.contains(&0);
    require("classes", are_counts, "`classes` takes distinct numbers of classes, from 1")?;
    let is_for_labels = classes.is_empty() || !is_gaussian;
    require("classes", is_for_labels, "`classes` limits label noise, not Gaussian noise")?;

    let go_together = matrix.is_empty() != (*kind == NoiseKind::Class);
    require("matrix", go_together, "`matrix` and kind = \"class\" go together")?;
    let is_row = |row: &Vec<f64>| {
        row.len() == matrix.len() && row.iter().all(|weight| (0.0..=1e9).contains(weight))
    };
    require(
        "matrix",
        matrix.iter().all(is_row),
        "`matrix` must be square, with no negative weight",
    )?;
    let flips = |(class, row): (usize, &Vec<f64>)| {
        row.iter().enumerate().any(|(other, &weight)| other != class && weight > 0.0)
    };
    let can_flip = matrix.is_empty() || matrix.iter().enumerate().any(flips);
    require("matrix", can_flip, "`matrix` needs a weight off its diagonal")
}

/// The noise must suit every data set's classes.
pub fn check_classes(layers: &Layers, noise: &Noise, datasets: &[DatasetInfo]) -> Result<()> {
    for DatasetInfo { name, classes, .. } in datasets {
        let count = classes.len();
        let has_enough = noise.classes.iter().all(|&limit| limit <= count);
        let too_few = || format!("`{name}` has only {count} classes");
        layers.place("noise.classes").require(has_enough, too_few)?;
        let fits = noise.matrix.is_empty() || noise.matrix.len() == count;
        layers.place("noise.matrix").require(fits, || {
            let order = classes.join(", ");
            format!("`matrix` needs a row for each of the {count} classes of `{name}`, in this order: {order}")
        })?;
    }
    Ok(())
}
