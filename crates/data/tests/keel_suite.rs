use data::builtin::{self, SUITES};
use itertools::Itertools;

#[test]
fn the_suite_has_keels_hundred_two_class_sets() {
    let names = builtin::expand("@keel-binary").unwrap();
    assert_eq!(names.iter().unique().count(), 100);
    let mut rows = 0;
    for name in names {
        let dataset = builtin::load(name).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(dataset.classes, ["negative", "positive"], "{name}");
        assert_eq!(dataset.skipped, [""; 0], "{name}");
        assert_eq!(dataset.positive, Some(usize::from(name != "ecoli-0_vs_1")), "{name}");
        rows += dataset.labels.len();
    }
    assert_eq!(rows, 91_232);
}

#[test]
fn sets_keep_their_sizes_categories_and_missing_values() {
    let abalone = builtin::load("abalone19").unwrap();
    assert_eq!(abalone.class_counts(), [4142, 32]);
    assert_eq!(abalone.features[0].levels, ["F", "I", "M"]);
    let cleveland = builtin::load("cleveland-0_vs_4").unwrap();
    assert_eq!(cleveland.values.values().iter().filter(|value| value.is_nan()).count(), 4);
}

#[test]
fn only_two_sets_are_in_two_suites_and_origins_join_related_sets() {
    let sets = || SUITES.iter().flat_map(|suite| suite.sets);
    let repeated = sets().map(|set| set.name).duplicates().collect_vec();
    assert_eq!(repeated, ["haberman", "yeast1"]);
    let of_origin = |origin| sets().filter(move |set| set.origin == origin).map(|set| set.name);
    assert!(of_origin("newthyroid").eq(["newthyroid", "new-thyroid1", "new-thyroid2"]));
    assert_eq!(of_origin("yeast").unique().count(), 15);
}
