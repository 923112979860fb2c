mod common;

use common::{Desk, SMALL};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn a_bad_file_is_refused_with_its_line_before_any_fitting() {
    let desk = Desk::with(&[("d.csv", "a,y\n1,p\nx,q\n3,p\n")]);
    let cases: [(&str, &str, usize, &str); _] = [
        ("\"wine\"", "\"whine\"", 2, "did you mean `wine`"),
        ("\"wine\"", "\"glass\"", 2, "two data sets"),
        ("\"wine\"", "{ path = \"d.csv\" }", 2, "d.csv: line 3, column `a`"),
        ("\"wine\"", "{ path = \"d.csv\", taget = \"y\" }", 2, "did you mean `target`"),
        ("\"wine\"", "{ path = \"absent.csv\" }", 2, "absent.csv"),
        ("\"auc\"", "\"acu\"", 3, "did you mean `auc`"),
        ("metrics", "metrcis", 3, "did you mean `metrics`"),
        ("folds = 4", "folds = 1", 5, "at least 2"),
        ("folds = 4", "folds = -4", 5, "a whole number"),
        ("folds = 4", "folds = 200", 2, "too few for 200 folds"),
        ("repeats = 2", "repeats = 99999999", 6, "limit"),
        ("repeats = 2", "repeats = 2\n[noise]\nlevels = [5]", 8, "0.05 for 5%"),
        ("folds = 4\nrepeats = 2", "folds = 100\nrepeats = 100000", 4, "cells, past the limit"),
        ("\"mc-ccr\"", "\"mcccr\"", 10, "did you mean `mc-ccr`"),
        ("\"mc-ccr\"\nenergy = [0.1, 1.0]", "\"none\"", 9, "own `label`"),
        ("\"mc-ccr\"\nenergy = [0.1, 1.0]", "\"mdo\"\nk1 = 20", 9, "`k1` (20) cannot be more"),
        (
            "name = \"mc-ccr\"",
            "python = \"imblearn.over_sampling:SMOTE\"",
            10,
            "python -m skewbench",
        ),
        ("energy", "enrgy", 11, "did you mean `energy`"),
        ("0.1, 1.0", "0.1, -1.0", 11, "not -1"),
        ("[0.1, 1.0]", "[]", 11, "at least one value"),
        ("[0.1, 1.0]", "{ from = 1, to = 1e9, step = 1 }", 11, "limit"),
        ("[0.1, 1.0]", "{ from = 1, to = 2, step = 0 }", 11, "`step` above 0"),
        ("[0.1, 1.0]", "1\ncleaning = \"remov\"", 12, "did you mean `remove`"),
        ("[0.1, 1.0]", "1\nwith = { scael = \"none\" }", 12, "did you mean `scale`"),
        ("[0.1, 1.0]", "1\nwith = { decision = \"priors\" }", 12, "did you mean `prior`"),
        (
            "[0.1, 1.0]\n[[classifiers]]",
            "1\nwith = { decision = \"prior\" }\n[[classifiers]]\ndecision = \"prior\"",
            12,
            "set it in one place",
        ),
        (
            "[0.1, 1.0]\n[[classifiers]]",
            "1\nwith = { calibration = \"none\" }\n[[classifiers]]\ncalibration = \"sigmoid\"",
            12,
            "set it in one place",
        ),
        (
            "[1, 5]",
            "1\n[[tables]]\nkind = \"differences\"\npairs = [[\"none\", \"ccr\"]]",
            17,
            "sampler label",
        ),
        ("[1, 5]", "[1, 5", 14, "]"),
        ("[1, 5]", "1.5", 14, "a whole number"),
        (
            "[1, 5]",
            "1\n[[tables]]\nkind = \"scores\"\nmetrics = [\"cen\"]",
            17,
            "metric of this experiment",
        ),
        ("[1, 5]", "1\n[[plots]]\nkind = \"wins\"\nname = \"../x\"", 17, "names files"),
    ];
    for (from, to, line, cause) in cases {
        desk.write("e.toml", &SMALL.replace(from, to));
        desk.fails("e.toml", 2, &[&format!("e.toml, line {line}:"), cause]);
    }
    desk.fails("absent.toml", 2, &["absent.toml"]);
    desk.fails("lsit", 2, &["did you mean `list`"]);
    desk.fails("e.toml --shard 0/2", 2, &["I from 1"]);
    assert!(!desk.path("results").exists());
}

#[test]
fn a_file_saved_on_windows_is_read() {
    Desk::with(&[("e.toml", &format!("\u{feff}{}", SMALL.replace('\n', "\r\n")))])
        .run("status e.toml");
}

#[test]
fn every_shipped_experiment_passes_a_dry_run_outside_the_checkout() {
    let desk = Desk::with(&[]);
    let listed = desk.run("list").stdout;
    let names: Vec<&str> = listed.lines().last().unwrap().split_whitespace().collect();
    assert!(names.len() >= 20 && names.contains(&"table4"));
    for name in names {
        desk.write("e.toml", &desk.run(&format!("init {name}")).stdout);
        assert!(desk.run("e.toml --dry-run").stdout.contains("fits"), "{name}");
    }
    assert!(!desk.path("results").exists());
}

#[test]
fn published_values_stand_beside_the_same_data_sets_only() {
    let desk = Desk::with(&[]);
    let published_cells = |table: &str| {
        let cells = desk.rows(table).into_iter().flatten();
        cells.filter(|(column, value)| column.ends_with(" published") && !value.is_empty()).count()
    };
    for (name, of_all_sets, of_two_sets) in [
        ("table3", 192, 0),
        ("table4", 120, 12),
        ("table5", 126, 12),
        ("table6", 126, 12),
        ("table7", 126, 12),
        ("table8", 80, 0),
        ("table9", 160, 0),
    ] {
        let table = format!("{name}/tables/{name}.csv");
        let committed = std::path::absolute(format!("../../results/{table}")).unwrap();
        assert_eq!(published_cells(committed.to_str().unwrap()), of_all_sets, "{name}");

        let text = desk.run(&format!("init {name}")).stdout;
        let text = text.replace("\"@mc-ccr\"", "\"wine\", \"zoo\"");
        desk.write("e.toml", &text.replace("folds = 10", "folds = 2"));
        desk.run(&format!("e.toml --repeats 1 --budget 1 --out {name}"));
        assert_eq!(published_cells(&table), of_two_sets, "{name}");
    }
}

#[test]
fn an_illustration_draws_the_samplers_own_spheres() {
    let file = "scale = \"none\"\n[illustration]\ndata = { path = \"d.csv\" }\n[[samplers]]\nname = \"mc-ccr\"\nenergy = 3\n";
    let desk = Desk::with(&[("e.toml", file), ("d.csv", "u,v,y\n1,0,a\n9,9,a\n0,0,b\n")]);
    desk.run("e.toml");
    let panel =
        &records::Manifest::read(&desk.path("results/e")).unwrap().illustration.unwrap().panels[1];
    assert_eq!(
        (&panel.spheres[..], &panel.moves[..], panel.dots.len()),
        (&[([0.0, 0.0], 2.0, 1)][..], &[[[1.0, 0.0], [2.0, 0.0]]][..], 4)
    );
    assert!(desk.files("results/e/plots")[std::path::Path::new("e.png")].starts_with(b"\x89PNG"));
    desk.write("e.toml", &format!("{file}[[panels]]\nsampler = \"mc-ccr\"\nstep = 2\n"));
    desk.fails("e.toml", 2, &["line 7", "no step 2"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_values_are_run_or_refused(edits in prop::collection::vec((any::<prop::sample::Index>(), any::<prop::sample::Index>()), 1..3)) {
        const VALUES: [&str; 20] = [
            "0", "-1", "1", "2", "0.5", "1e308", "nan", "inf", "9223372036854775807", "true", "\"\"", "\"é\"", "\"auto\"", "[]", "[0]", "[1, \"a\"]", "[[1]]", "{}",
            "{ from = -1e308, to = 1e308, step = 1 }", "1979-05-27",
        ];
        let extra = "budget = 2\nrepeats = 1\n[[samplers]]\nname = \"mdo\"\nk1 = 2\nratio = 50\nthen = \"enn\"\nlabel = \"m\"\n[tuning]\nfolds = 2\nbudget = 2\n[noise]\nlevels = [0.1]\nclasses = [1]\n[[tables]]\nkind = \"means\"\nnoise = [0.1]";
        let mut lines: Vec<String> = format!("seed = 1{}{extra}", SMALL.replace("\"glass\", ", "")).lines().map(str::to_owned).collect();
        for (line, value) in edits {
            let line = line.index(lines.len());
            lines[line] = lines[line].split_once('=').map_or(String::new(), |(key, _)| format!("{key}= {}", value.get(&VALUES)));
        }
        let output = Desk::with(&[("e.toml", &lines.join("\n"))]).try_run("e.toml");
        prop_assert!(output.code == Some(0) || (output.code == Some(2) && output.stderr.contains("e.toml, line")), "{output:?}");
    }
}
