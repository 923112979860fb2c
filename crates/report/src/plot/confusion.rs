//! The confusion matrix of one pipeline: by default the best.

use super::canvas::{Align, Figure, INK, widest};
use super::parts::Grid;
use crate::selection::{Selection, at_noise};
use crate::slice::Slice;
use crate::table::{csv, inert};
use itertools::iproduct;
use metrics::ConfusionMatrix;
use plotters::style::{Color, RGBColor, WHITE};

const SHADE: RGBColor = RGBColor(0, 114, 178);

pub fn draw(selection: &Selection, slice: Slice) -> Figure {
    let datasets = &slice.experiment().datasets;
    let names = || datasets.iter().flat_map(|info| &info.classes);
    let classes = datasets.iter().map(|info| info.classes.len()).max().unwrap_or(0) as f64;
    let cell_width = (widest(names()) + 10.0).max(64.0).max(400.0 / classes);
    let grid = Grid {
        columns: 2,
        panel: [cell_width * classes, 44.0 * classes],
        left_margin: widest(names()) + 40.0,
    };
    let shown = format!(
        "Held-out rows by true and predicted class{}, as a mean over the repeats",
        at_noise(slice.experiment(), slice.condition)
    );
    let name = selection.file_stem(None, Some(slice.lineup), Some(slice.condition));
    let mut figure =
        Figure::new(name, selection.caption(&shown, [slice.lineup]), grid.size(datasets.len()));
    let mut lines =
        vec![["dataset", "pipeline", "truth", "predicted", "rows"].map(str::to_owned).to_vec()];

    for (number, info) in datasets.iter().enumerate() {
        let Some(place) = selection.named_reference(slice.lineup).or_else(|| slice.best(number))
        else {
            continue;
        };
        let repeats = &slice.series(number, place).pooled;
        let size = info.classes.len();
        let mut rows = vec![vec![0.0; size]; size];
        for (truth, predicted, count) in
            ConfusionMatrix::pool(repeats.iter().map(|own| &own.confusion)).cells()
        {
            rows[truth][predicted] = count as f64 / repeats.len() as f64;
        }
        let label = &slice.pipeline(place).label;
        let extent = size as f64;
        let axes = grid.axes(
            &mut figure,
            number,
            &format!("{}: {label}", info.name),
            [0.0, extent],
            [extent, 0.0],
        );
        for (truth, predicted) in iproduct!(0..size, 0..size) {
            let count = rows[truth][predicted];
            let share = count / rows[truth].iter().sum::<f64>().max(f64::MIN_POSITIVE);
            let corner = |inset: f64| axes.at([predicted as f64 + inset, truth as f64 + inset]);
            figure.rectangle(corner(0.01), corner(0.99), SHADE.mix(0.06 + 0.94 * share));
            let ink = if share > 0.6 { WHITE } else { INK };
            figure.styled_text(
                &((count * 10.0).round() / 10.0).to_string(),
                corner(0.5),
                Align::Centre,
                14.0,
                ink,
            );
            let names = [&info.name, label, &info.classes[truth], &info.classes[predicted]];
            lines.push(
                names.into_iter().map(|name| inert(name)).chain([count.to_string()]).collect(),
            );
        }
        let [centre, bottom] = axes.at([extent / 2.0, extent]);
        for (class, name) in info.classes.iter().enumerate() {
            let [x, y] = axes.at([class as f64 + 0.5; 2]);
            figure.text(name, [axes.left - 8.0, y], Align::Right);
            figure.text(name, [x, bottom + 12.0], Align::Centre);
        }
        figure.text("Predicted", [centre, bottom + 30.0], Align::Centre);
        figure.text(
            "True",
            [axes.left - grid.left_margin + 14.0, axes.at([extent / 2.0; 2])[1]],
            Align::Upright,
        );
    }
    figure.data = Some(csv(lines.into_iter()));
    figure.captioned()
}
