//! What the sheets hold, as types.

use crate::{Experiment, SeriesId};
use metrics::{ConfusionMatrix, FoldResult, Histogram, Metric};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The metrics that are defined, among those of the experiment.
pub type Scores = BTreeMap<Metric, f64>;

/// The cells that name a series.
#[derive(Debug, Clone)]
pub struct SeriesName {
    pub(super) leading: [String; 5],
    pub(super) pipeline: String,
}

impl SeriesName {
    pub fn of(experiment: &Experiment, id: SeriesId) -> Self {
        let pipeline = &experiment.pipelines[id.pipeline];
        let [noise, noisy_classes] = experiment.noise.conditions()[id.condition].cells();
        let leading = [
            experiment.datasets[id.dataset].name.clone(),
            pipeline.sampler_label.clone(),
            pipeline.classifier_label.clone(),
            noise,
            noisy_classes,
        ];
        Self { leading, pipeline: pipeline.label.clone() }
    }
}

/// For a message.
impl std::fmt::Display for SeriesName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [dataset, _, _, noise, classes] = &self.leading;
        write!(f, "{dataset}, {}", self.pipeline)?;
        match (noise.as_str(), classes.as_str()) {
            ("0", "all") => Ok(()),
            (_, "all") => write!(f, ", noise {noise}"),
            _ => write!(f, ", noise {noise} in {classes} classes"),
        }
    }
}

/// A row of `folds.csv`. A fold that failed has only its `error`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FoldRow {
    /// They have a column each, before the rest.
    #[serde(skip)]
    pub scores: Scores,
    pub sampler_parameters: String,
    pub classifier_parameters: String,
    pub counts_before: String,
    pub counts_after: String,
    #[serde(with = "as_text")]
    pub confusion: ConfusionMatrix,
    pub fallbacks: String,
    pub error: String,
}

/// A row of `blocks.csv`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct BlockRow {
    #[serde(skip)]
    pub scores: Scores,
    #[serde(with = "as_text")]
    pub confusion: ConfusionMatrix,
}

/// All that the sheets hold of one repeat of one series.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Repeat {
    /// Empty if a fold failed.
    pub scores: Scores,
    pub folds: Vec<FoldRow>,
    pub blocks: Vec<BlockRow>,
    /// Of all folds together.
    pub histograms: Vec<Histogram>,
}

impl Repeat {
    pub fn has_failed(&self) -> bool {
        self.folds.iter().any(|fold| !fold.error.is_empty())
    }

    /// Works out the experiment's metrics of labels from the confusion matrices.
    pub fn score_labels(&mut self, experiment: &Experiment, id: SeriesId) {
        let stakes = experiment.datasets[id.dataset].stakes();
        let scoring = experiment.pipelines[id.pipeline].scoring;
        let results: Vec<FoldResult> =
            self.folds.iter().map(|fold| fold.confusion.clone().into()).collect();
        let whole: Option<Vec<&FoldResult>> =
            (!self.has_failed()).then(|| results.iter().collect());
        for &metric in experiment.metrics.iter().filter(|metric| !metric.needs_scores()) {
            let entry = |score: Option<f64>| score.map(|score| (metric, score));
            for fold in self.folds.iter_mut().filter(|fold| fold.error.is_empty()) {
                fold.scores.extend(entry(fold.confusion.score(metric, stakes)));
            }
            for block in &mut self.blocks {
                block.scores.extend(entry(block.confusion.score(metric, stakes)));
            }
            let score = whole.as_ref().and_then(|folds| scoring.score(folds, metric, stakes));
            self.scores.extend(entry(score));
        }
    }
}

/// The columns that a row's fields take.
pub(super) fn field_names<Row: Default + Serialize>() -> Vec<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.serialize(Row::default()).expect("plain fields, written to memory");
    let text = writer.into_inner().expect("written to memory");
    let mut reader = csv::Reader::from_reader(&text[..]);
    reader.headers().expect("just written").iter().map(str::to_owned).collect()
}

mod as_text {
    use metrics::ConfusionMatrix;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(matrix: &ConfusionMatrix, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(matrix)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<ConfusionMatrix, D::Error> {
        let parsed = ConfusionMatrix::parse(<&str>::deserialize(input)?, base::limits::CLASSES);
        parsed.ok_or_else(|| D::Error::custom("not a confusion matrix"))
    }
}
