//! Categories of many levels, and work that memory cannot hold.

mod common;

use base::Seed;
use common::{Desk, table};

/// Five columns of so many levels. Each level moves the log-odds of `yes` by about `effect`.
fn categories(rows: usize, levels: usize, effect: f64) -> String {
    let mut rng = Seed(1).rng();
    let effects: Vec<f64> = (0..5 * levels).map(|_| effect * rng.normal()).collect();
    table("a,b,c,d,e,y", rows, |_| {
        let drawn = [(); 5].map(|()| rng.below(levels));
        let shift: f64 = (0..5).map(|column| effects[column * levels + drawn[column]]).sum();
        let is_yes = rng.unit() < 1.0 / (1.0 + (2.0 - shift).exp());
        let cells = drawn.map(|level| format!("v{level}")).join(",");
        format!("{cells},{}", if is_yes { "yes" } else { "no" })
    })
}

fn experiment(keys: &str, classifier: &str) -> String {
    format!(
        "datasets = [{{ path = 'in.csv'{keys} }}]\nmetrics = ['auc']\n[validation]\nfolds = 3\nrepeats = 1\n\
         [[samplers]]\nname = 'none'\n[[classifiers]]\nname = '{classifier}'\n"
    )
}

fn auc(text: &str, encoding: &str, classifier: &str) -> f64 {
    let keys = format!(", category_encoding = '{encoding}'");
    let desk = Desk::with(&[("in.csv", text), ("e.toml", &experiment(&keys, classifier))]);
    desk.run("e.toml --out r");
    desk.mean_score("r", "none", "auc")
}

#[test]
fn target_encoding_finds_nothing_in_random_labels() {
    for classifier in ["logistic", "cart"] {
        let auc = auc(&categories(6_000, 800, 0.0), "target", classifier);
        assert!((auc - 0.5).abs() < 0.035, "{classifier}: {auc}");
    }
}

#[test]
fn target_encoding_finds_real_effects_as_one_hot_does() {
    let text = categories(4_000, 60, 0.8);
    let one_hot = auc(&text, "one-hot", "logistic");
    let target = auc(&text, "target", "logistic");
    assert!(one_hot > 0.75 && (target - one_hot).abs() < 0.02, "{target} against {one_hot}");
}

#[test]
fn a_new_or_moved_row_has_the_levels_of_its_parents() {
    let text = categories(600, 100, 0.8).replace("v7,", ",");
    let desk = Desk::with(&[("in.csv", &text)]);
    let input = desk.rows("in.csv");
    for (sampler, origin) in [("smote", "synthetic"), ("mc-ccr", "moved")] {
        desk.run(&format!(
            "resample in.csv -o {sampler}.csv --sampler {sampler} --category-encoding target --provenance"
        ));
        let output = desk.rows(&format!("{sampler}.csv"));
        assert!(output.iter().any(|row| row["origin"] == origin));
        let mut not_from_seed = 0;
        for row in &output {
            let parents = row["parents"].split(' ').map(|parent| parent.parse::<usize>().unwrap());
            let parents: Vec<_> = parents.map(|parent| &input[parent]).collect();
            for column in ["a", "b", "c", "d", "e"] {
                assert!(parents.iter().any(|parent| parent[column] == row[column]), "{row:?}");
                let all_lack_it = parents.iter().all(|parent| parent[column].is_empty());
                assert_eq!(row[column].is_empty(), all_lack_it, "{row:?}");
                not_from_seed += usize::from(parents[0][column] != row[column]);
            }
        }
        assert_eq!(not_from_seed > 500, sampler == "smote", "{not_from_seed}");
    }
}

/// Linux enforces a limit on address space; macOS does not.
#[cfg(target_os = "linux")]
mod limited {
    use super::*;
    use common::{Output, PROGRAM};

    fn run_within(megabytes: usize, desk: &Desk, arguments: &str) -> Output {
        let script =
            format!("ulimit -v {} && exec \"$0\" {arguments}", megabytes * 1_000_000 / 1024);
        let mut command = std::process::Command::new("sh");
        command.args(["-c", &script, PROGRAM]).current_dir(desk.path("."));
        command.env("RAYON_NUM_THREADS", "2").output().unwrap().into()
    }

    #[track_caller]
    fn assert_refused(output: &Output, parts: &[&str]) {
        let mut parts = parts.iter().chain(&["needs about", "is available"]);
        assert!(
            output.code == Some(2) && parts.all(|part| output.stderr.contains(part)),
            "{output:?}"
        );
    }

    #[test]
    fn five_columns_of_800_levels_fit_in_a_gigabyte() {
        let text = categories(50_000, 800, 0.8);
        let desk = Desk::with(&[("in.csv", &text), ("e.toml", &experiment("", "logistic"))]);
        let resample = "resample in.csv -o out.csv --sampler smote";
        let one_hot = run_within(1_000, &desk, &format!("{resample} --category-encoding one-hot"));
        assert_refused(&one_hot, &["4000 encoded columns", "GB of memory", "`category_encoding`"]);
        assert!(!desk.path("out.csv").exists());

        for arguments in [resample, "e.toml --out r"] {
            let output = run_within(1_000, &desk, arguments);
            assert!(
                output.code == Some(0) && output.stderr.contains("target-encoded"),
                "{output:?}"
            );
        }
        assert!(desk.mean_score("r", "none", "auc") > 0.75);
    }

    #[test]
    fn a_file_too_large_for_memory_is_refused_unread() {
        let desk = Desk::with(&[]);
        std::fs::File::create(desk.path("in.csv")).unwrap().set_len(700_000_000).unwrap();
        assert_refused(&run_within(1_000, &desk, "init in.csv"), &["in.csv", "1.4 GB"]);
    }

    #[test]
    fn a_small_file_of_many_values_is_refused() {
        let attributes: String =
            (0..5_000).map(|at| format!("@attribute a{at} numeric\n")).collect();
        let rows = "{0 1, 5000 p}\n{1 1, 5000 q}\n".repeat(10_000);
        let text = format!("@relation r\n{attributes}@attribute y {{p,q}}\n@data\n{rows}");
        let desk = Desk::with(&[("in.arff", &text)]);
        assert_refused(&run_within(300, &desk, "init in.arff"), &["in.arff"]);
    }
}
