//! What a user may have meant by a name that we do not know.

/// Each line has names for one thing, ours first. Case and punctuation do not count.
const SYNONYMS: &[&str] = &[
    // Metrics.
    "avacc balanced-accuracy bacc bac bal-acc average-accuracy macro-recall mean-recall",
    "cba class-balance-accuracy",
    "mgm multiclass-g-mean",
    "cen confusion-entropy",
    "f-measure f1 f1-score f-score f1-macro macro-f1 fm",
    "g-mean geometric-mean geometric-mean-score gm",
    "auc roc-auc auc-roc auroc roc roc-auc-score roc-auc-ovr",
    "average-precision pr-auc auc-pr auprc aupr prc ap average-precision-score",
    "precision ppv positive-predictive-value precision-score",
    "recall sensitivity tpr true-positive-rate hit-rate recall-score",
    "specificity tnr true-negative-rate selectivity",
    "mcc matthews matthews-corrcoef matthews-correlation phi",
    "brier brier-score brier-score-loss neg-brier-score",
    "log-loss cross-entropy neg-log-loss nll",
    "calibration-error ece",
    // Samplers.
    "none baseline identity passthrough no-resampling",
    "random-over ros random-over-sampler random-oversampling oversample oversampling upsample",
    "random-under rus random-under-sampler random-undersampling undersample undersampling downsample",
    "borderline-smote bsmote blsmote borderline-smote1",
    "enn edited-nearest-neighbours edited-nearest-neighbors wilson",
    "tomek tomek-links tl",
    "smote-tomek smote-tl smote-tomek-links",
    "s-smote static-smote",
    "mc-ccr ccr",
    "mc-rbo rbo",
    "ncr ncl neighbourhood-cleaning-rule",
    "cnn condensed-nearest-neighbour",
    "oss one-sided-selection",
    // Classifiers.
    "c5.0 c4.5 j48 see5",
    "cart tree decision-tree decision-tree-classifier dt rpart",
    "knn k-neighbors-classifier k-nearest-neighbors k-nearest-neighbours nearest-neighbors ibk",
    "logistic logistic-regression logreg logit lr glm",
    "mlp mlp-classifier neural-network multilayer-perceptron ann nnet",
    "naive-bayes nb gnb gaussian-nb bayes",
    "random-forest rf forest random-forest-classifier ranger",
    "svm svc libsvm smo support-vector-machine",
    "boosted-trees gradient-boosting gbm gbdt xgboost lightgbm",
    // Keys and parameters.
    "datasets data tasks",
    "samplers resamplers sampling resampling oversamplers",
    "classifiers models learners estimators",
    "metrics measures scoring scores",
    "validation cv cross-validation",
    "tuning search grid-search",
    "folds n-splits n-folds k-folds cv k",
    "repeats n-repeats repetitions runs",
    "budget n-iter n-trials",
    "seed random-state random-seed",
    "scale scaler scaling normalize normalise",
    "path file filename",
    "target label class y response outcome",
    "positive pos-label positive-class minority",
    "ignore drop exclude",
    "delimiter sep separator",
    "k k-neighbors n-neighbors neighbors neighbours",
    "ratio sampling-strategy",
    "trees n-estimators ntree num-trees",
    "class-weight weights",
    "standard z-score standardize standardise",
];

/// Terms of the field that are spelt nearly like others, and are no slip for them.
const NO_SLIPS: &str = "acc accuracy f2 cnn renn all-knn smote-n smote-nc svm-smote rnn dnn";

fn bare(name: &str) -> String {
    const LONGEST: usize = 100;
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .take(LONGEST)
        .collect()
}

/// The one of `known` that `name` is a spelling, a synonym, a slip or the start of.
pub fn closest<'a>(name: &str, known: &'a [String]) -> Option<&'a String> {
    let typed = bare(name);
    if typed.is_empty() {
        return None;
    }
    let spelt = |wanted: &str| known.iter().find(|known| bare(known) == wanted);
    let is_in = |names: &str| names.split(' ').any(|name| bare(name) == typed);
    let synonym = || {
        let names = SYNONYMS.iter().filter(|names| is_in(names)).flat_map(|names| names.split(' '));
        names.map(bare).find_map(|name| spelt(&name))
    };
    let guess = || slip(&typed, known).or_else(|| completion(&typed, known));
    spelt(&typed).or_else(synonym).or_else(|| guess().filter(|_| !is_in(NO_SLIPS)))
}

/// Allows a wrong, missing, extra or swapped letter for every four.
fn slip<'a>(typed: &str, known: &'a [String]) -> Option<&'a String> {
    let distance = |known: &String| strsim::osa_distance(typed, &bare(known));
    let nearest = known.iter().min_by_key(|known| distance(known))?;
    let length = typed.chars().count().max(bare(nearest).chars().count());
    let allowed = if length == 1 { 0 } else { (length / 4).max(1) };
    (distance(nearest) <= allowed).then_some(nearest)
}

fn completion<'a>(typed: &str, known: &'a [String]) -> Option<&'a String> {
    const SHORTEST: usize = 3;
    let mut longer = known.iter().filter(|known| bare(known).starts_with(typed));
    longer.next().filter(|_| typed.chars().count() >= SHORTEST && longer.next().is_none())
}
