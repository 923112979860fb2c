//! The AGNES-SMOTE paper's claims about its factor f and about each data set.

use crate::claim::{Claim, Part};
use crate::evidence::Study;
use base::Result;
use itertools::Itertools;
use metrics::Metric::{self, Auc, FMeasure, GMean};

const AGNES: &str = "AGNES-SMOTE";
const SMOTE: &str = "SMOTE";
const CLUSTER_SMOTE: &str = "Cluster-SMOTE";
const RIVALS: [&str; 3] = [SMOTE, "K-means-SMOTE", CLUSTER_SMOTE];
/// Means within one point are similar.
const SIMILAR: f64 = stats::Comparison::ROPE;

#[derive(Clone, Copy)]
enum Said {
    Best,
    /// The paper does not say over what. SMOTE is the method that it sets out to improve.
    Improves,
    Behind(&'static str),
    Similar,
}

const BEST_AND_IMPROVES: &[(Metric, Said)] =
    &[(Auc, Said::Best), (FMeasure, Said::Improves), (GMean, Said::Improves)];
const IMPROVES: &[(Metric, Said)] = &[(FMeasure, Said::Improves), (GMean, Said::Improves)];
const DATASETS: [(&str, &[(Metric, Said)]); 9] = [
    ("ecoli-imu", BEST_AND_IMPROVES),
    (
        "libra",
        &[(Auc, Said::Best), (FMeasure, Said::Improves), (GMean, Said::Behind(CLUSTER_SMOTE))],
    ),
    ("yeast1", BEST_AND_IMPROVES),
    ("optical-digits", BEST_AND_IMPROVES),
    ("abalone", BEST_AND_IMPROVES),
    ("haberman", IMPROVES),
    ("lev", IMPROVES),
    ("satimage", &[(FMeasure, Said::Behind(SMOTE)), (GMean, Said::Behind(SMOTE))]),
    ("liver", &[(FMeasure, Said::Similar), (GMean, Said::Similar)]),
];

pub fn claims() -> Result<Vec<Claim>> {
    let tables: Vec<Study> = ["agnes-table4", "agnes-table5", "agnes-table6"]
        .into_iter()
        .map(Study::open)
        .try_collect()?;
    let mut claims = factor(&Study::open("agnes-table3")?);
    claims.extend(DATASETS.map(|(dataset, said)| {
        let parts = said
            .iter()
            .map(|&(metric, said)| on_dataset(&tables, dataset, metric, said))
            .collect_vec();
        let name = format!("`{dataset}`: {}", parts.iter().map(|part| &part.says).join("; "));
        Claim::new(name, parts.iter().map(|part| &part.evidence).join("<br>"), parts)
    }));
    claims.push(Claim::new(
        "The printed values, such as a best F-measure of 96.70%",
        "We have neither its tables nor its choice of minority classes",
        Vec::new(),
    ));
    Ok(claims)
}

fn factor(study: &Study) -> Vec<Claim> {
    const NEUTRAL: &str = "f = 1.0";
    const WITHIN: [&str; 4] = ["f = 0.3", "f = 0.6", NEUTRAL, "f = 1.5"];
    const BEYOND: [&str; 3] = ["f = 2.0", "f = 2.5", "f = 3.0"];
    let (view, all) = (study.view(FMeasure, &study.classifiers()), [&WITHIN[..], &BEYOND].concat());
    // Values of f that give the same clusters tie, so a set can have several peaks.
    let peaks_of = |info: &records::DatasetInfo| {
        let view = view.on(&info.name);
        all.iter().copied().max_set_by(|a, b| view.of(a).mean().total_cmp(&view.of(b).mean()))
    };
    let peaks = study.experiment().datasets.iter().map(peaks_of).collect_vec();
    let peaks_at = |values: &[&str]| {
        peaks.iter().filter(|tied| tied.iter().any(|peak| values.contains(peak))).count()
    };
    let others = all.iter().copied().filter(|&label| label != NEUTRAL).collect_vec();
    let (range, past) =
        (view.of_all(&WITHIN) - view.of_all(&BEYOND), view.lead(BEYOND[2], &[BEYOND[1]]));
    let widest = past.values.iter().fold(0.0, |widest: f64, change| widest.max(change.abs()));
    let claim = |says: &str, evidence: String, found| {
        Claim::new(says, &evidence, vec![Part::new(says, &evidence, found)])
    };
    vec![
        claim(
            "F-measure peaks at f = 1 on most sets",
            format!(
                "On {} of {}. Minus the other six values: {}",
                peaks_at(&[NEUTRAL]),
                peaks.len(),
                view.lead(NEUTRAL, &others)
            ),
            2 * peaks_at(&[NEUTRAL]) > peaks.len(),
        ),
        claim(
            "On most sets the best f is from 0.3 to 1.5",
            format!(
                "On {} of {}, with a larger f as good on {} of those. That range minus 2.0 to 3.0: {range}",
                peaks_at(&WITHIN),
                peaks.len(),
                peaks_at(&WITHIN) + peaks_at(&BEYOND) - peaks.len()
            ),
            2 * peaks_at(&WITHIN) > peaks.len(),
        ),
        claim(
            "Past f = 2.5, F-measure stays similar",
            format!("3.0 minus 2.5: {past}, and at most {:.2} on one set", 100.0 * widest),
            widest <= SIMILAR,
        ),
    ]
}

fn on_dataset(tables: &[Study], dataset: &str, metric: Metric, said: Said) -> Part {
    let study = tables
        .iter()
        .find(|study| study.experiment().metrics == [metric])
        .expect("a table per metric");
    let (view, title) = (study.view(metric, &study.classifiers()).on(dataset), metric.title());
    let rival = match said {
        Said::Best => view.by_mean(&RIVALS)[0],
        Said::Behind(rival) => rival,
        Said::Improves | Said::Similar => SMOTE,
    };
    let gap = view.lead(AGNES, &[rival]);
    let (says, found) = match said {
        Said::Best => (format!("the best {title}"), gap.mean() > 0.0),
        Said::Improves => (format!("a better {title}"), gap.is_above_zero()),
        Said::Behind(_) => (format!("{title} behind {rival}'s"), gap.mean() < 0.0),
        Said::Similar => (format!("{title} like {rival}'s"), gap.mean().abs() <= SIMILAR),
    };
    let evidence = format!("{} {title} minus {rival}'s: {gap}", if found { "✓" } else { "✗" });
    Part::new(says, evidence, found)
}
