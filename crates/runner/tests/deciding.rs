//! From a table to a decision: `init`, a run, `fit` and `predict`.

mod common;

use base::Seed;
use common::{Desk, table};
use itertools::Itertools;
use runner::{Document, Registry, RunOptions};

const HEAD: &str = "validation = { folds = 3, repeats = 1 }\n";

/// One row in eight is late, and more often on a long route or from `north`.
fn flights(rows: usize, seed: u64) -> String {
    let mut rng = Seed(seed).rng();
    table("day,miles,gate,origin,late", rows, |row| {
        let miles = rng.normal();
        let origin = ["north", "south", "west"][rng.below(3)];
        let is_late = rng.normal() + miles + f64::from(origin == "north") > 2.0;
        let day = format!("202{seed}-{:02}-{:02}", 1 + 12 * row / rows, 1 + rng.below(28));
        format!(
            "{day},{:.2},{},{origin},{}",
            500.0 + 100.0 * miles,
            rng.below(30),
            ["no", "yes"][usize::from(is_late)]
        )
    })
}

fn experiment(keys: &str, rest: &str) -> String {
    format!("datasets = [{{ path = 'f.csv', {keys} }}]\n{HEAD}{rest}")
}

fn fitted(pipeline: &str) -> Desk {
    let text = experiment("missing = ['-1']", &format!("[[pipelines]]\n{pipeline}"));
    let desk = Desk::with(&[("f.csv", &flights(400, 1)), ("e.toml", &text)]);
    desk.run("fit e.toml -o m.json");
    desk
}

fn scores(desk: &Desk, file: &str) -> Vec<f64> {
    desk.rows(file).iter().map(|row| row["score_yes"].parse().unwrap()).collect()
}

#[test]
fn the_guides_job_runs_as_it_is_written() {
    let guide = include_str!("../../../docs/own-data.md");
    let commands = guide.split("```").nth(1).unwrap().lines().skip(1).collect_vec();
    assert_eq!(commands.len(), 4);
    let data = include_str!("../../../datasets/yeast1.csv");
    let desk = Desk::with(&[("datasets/yeast1.csv", data)]);
    for command in commands {
        let command = command.split('#').next().unwrap().trim().strip_prefix("skewbench ").unwrap();
        match command.split_once(" > ") {
            Some((command, file)) => desk.write(file, &desk.run(command).stdout),
            None => drop(desk.run(command)),
        }
    }
    let page = desk.read("results/yeast/index.html");
    assert!(page.find("the best classifier left alone").unwrap() < page.find("<table").unwrap());
    let label = page.split(['“', '”']).nth(1).unwrap();
    assert!(desk.read("model.json").contains(&format!("\"pipeline\":\"{label}\"")), "{label}");
    assert_eq!(desk.rows("scored.csv").len(), data.lines().count() - 1);
    for plot in ["cost", "precision-recall", "roc", "reliability", "confusion"] {
        assert!(desk.rows(&format!("results/yeast/plots/{plot}.csv")).len() >= 4, "{plot}");
    }
    let before = desk.files("results/yeast");
    desk.run("report results/yeast");
    desk.run("verify results/yeast --sample 2");
    assert!(before == desk.files("results/yeast"));
}

#[test]
fn init_orders_by_a_date_unless_that_cannot_work() {
    let desk = Desk::with(&[("f.csv", &flights(600, 1))]);
    let starter = desk.run("init f.csv --costs fn=20,fp=1").stdout;
    assert!(
        starter.contains("time = \"day\"") && starter.contains("costs = { fn = 20.0, fp = 1.0 }"),
        "{starter}"
    );
    desk.fails("init f.csv --costs lat=3", 2, &["f.csv", "`costs`", "unknown class `lat`"]);

    desk.write("f.csv", &flights(600, 1).replacen("day", "birth_date", 1));
    assert!(!desk.run("init f.csv").stdout.contains("time = \"birth_date\""));
    let late_last = table("day,x,y", 200, |row| {
        format!("2021-{:02}-15,{}.5,{}", 1 + row / 20, row * 7 % 83, row / 180)
    });
    desk.write("f.csv", &late_last);
    let output = desk.run("init f.csv");
    assert!(
        !output.stdout.contains("time = \"day\"") && output.stderr.contains("first period"),
        "{output:?}"
    );
}

#[test]
fn predict_gives_the_scores_of_the_model_in_memory_for_every_classifier() {
    let registry = Registry::builtin();
    let new = flights(30, 2).replace("west", "east").replacen(",north", ",?", 2);
    for (number, entry) in registry.classifiers.iter().enumerate() {
        let calibration = ["none", "sigmoid", "isotonic"][number % 3];
        let desk = fitted(&format!(
            "classifier = '{}'\ncalibration = '{calibration}'\ndecision = 'tuned'",
            entry.about.name
        ));
        desk.write("new.csv", &new);
        let output = desk.run("predict m.json new.csv -o out.csv");
        assert!(
            output.stderr.contains("`origin` has levels that the model never saw, such as `east`")
        );

        let document = Document::read(&desk.path("e.toml")).unwrap();
        let options = RunOptions { cache: Some(desk.path("cache")), ..RunOptions::default() };
        let model =
            runner::fit_model(&document, &options, None, &registry, &|| false).unwrap().model;
        let table = data::Table::parse(new.as_bytes(), &data::Source::default()).unwrap();
        let expected = model.predict_table(&table).unwrap();
        let name = &entry.about.name;
        assert_eq!(
            scores(&desk, "out.csv"),
            expected.scores.iter().map(|row| row[1]).collect_vec(),
            "{name}"
        );
        let labels = expected.labels.iter().map(|&label| model.classes()[label].clone());
        assert!(
            desk.rows("out.csv").iter().map(|row| row["predicted"].clone()).eq(labels),
            "{name}"
        );
    }
}

#[test]
fn new_rows_may_differ_in_order_spelling_and_gaps() {
    let desk = fitted("classifier = 'logistic'");
    let training = desk.rows("f.csv");
    let median = base::math::median(
        &mut training.iter().map(|row| row["miles"].parse().unwrap()).collect_vec(),
    );
    desk.write(
        "a.csv",
        &format!("miles,gate,origin\n612.5,3,north\n{median},4,west\n{median},5,south\n"),
    );
    desk.write(
        "b.csv",
        "\u{feff}note;ORIGIN;gate;miles\r\n\"a;b\";North ;3;612,5\r\nc;west;4;\r\nd;south;5;-1\r\n",
    );
    desk.run("predict m.json a.csv -o a.out.csv");
    desk.run("predict m.json b.csv -o b.out.csv");
    let text = desk.read("b.out.csv");
    assert!(text.starts_with(
        "\u{feff}note;ORIGIN;gate;miles;predicted;score_no;score_yes\n\"a;b\";North ;3;612,5;"
    ));
    let last =
        |line: &str| line.rsplit(';').next().unwrap().replace(',', ".").parse::<f64>().unwrap();
    assert_eq!(text.lines().skip(1).map(last).collect_vec(), scores(&desk, "a.out.csv"));

    for (text, cause) in [
        ("mile,gate,origin\n1,2,north\n", "unknown column `miles`"),
        ("gate,other\n1,2\n", "lacks: `miles`, `origin`"),
        (
            "miles,gate,origin\n1,2,north\nfar,2,west\n",
            "line 3, column `miles`: `far` is not a number",
        ),
        ("miles,gate,origin,predicted\n1,2,north,no\n", "`predicted` already"),
    ] {
        desk.write("bad.csv", text);
        desk.fails("predict m.json bad.csv -o bad.out.csv", 2, &["bad.csv", cause]);
        assert!(!desk.path("bad.out.csv").exists());
    }
    desk.fails("predict m.json b.csv -o a.out.csv", 2, &["already exists"]);
    desk.fails("predict m.json a.csv -o a.csv --overwrite", 2, &["is the input file"]);
}

#[test]
fn a_model_of_one_column_reads_a_file_of_one_column() {
    let text = experiment("ignore = ['gate', 'origin']", "[[pipelines]]\nclassifier = 'logistic'");
    let desk = Desk::with(&[
        ("f.csv", &flights(400, 1)),
        ("e.toml", &text),
        ("n.csv", "miles\n300\n900\n"),
    ]);
    desk.run("fit e.toml -o m.json");
    assert!(
        desk.run("predict m.json n.csv -o out.csv")
            .stdout
            .contains("2 rows; predicted: no (1), yes (1)")
    );
}

#[test]
fn a_file_of_many_batches_gives_the_scores_of_its_rows_and_the_lines_of_its_faults() {
    let desk = fitted("classifier = 'naive-bayes'");
    let rows = table("miles,gate,origin,note", 50, |row| {
        format!("{}.5,{row},north,\"é\n{}\"", 400 + row, "x".repeat(300))
    });
    let (header, body) = rows.split_once('\n').unwrap();
    let large = format!("{header}\n{}", body.repeat(400));
    desk.write("small.csv", &rows);
    desk.write("large.csv", &large);
    desk.run("predict m.json small.csv -o small.out.csv");
    desk.run("predict m.json large.csv -o large.out.csv");
    assert!(scores(&desk, "large.out.csv") == scores(&desk, "small.out.csv").repeat(400));

    let noted = (0..50).map(|row| format!("{},400,{row},north\n", "x".repeat(300))).join("");
    // The gates add up to 1,225 in each copy. Only the second of these rows is a total.
    for (gates, rows) in [(1225, 20_001), (490_000, 20_000)] {
        desk.write(
            "large.csv",
            &format!("note,miles,gate,origin\n{}Total,,{gates},\n", noted.repeat(400)),
        );
        let output = desk.run("predict m.json large.csv -o totals.csv --overwrite");
        assert_eq!(output.stderr.contains("line 20002 holds totals"), rows == 20_000);
        assert_eq!(scores(&desk, "totals.csv").len(), rows);
    }

    desk.write("large.csv", &format!("{large}1,2\n"));
    desk.fails(
        "predict m.json large.csv -o other.csv",
        2,
        &["large.csv", "line 40002 has 2 values"],
    );
    assert!(!desk.path("other.csv").exists());
}

#[test]
fn boosted_trees_learn_from_gaps_and_others_can_ask_to() {
    let mut rng = Seed(1).rng();
    // Filled with the median, a gap would look like the most usual value.
    let rows = table("visits,late", 400, |row| match row % 5 {
        0 => ",yes".to_owned(),
        _ => format!("{},no", [0, 1, 1, 1, 2][rng.below(5)]),
    });
    let pipelines = "pipelines = [
        { label = 'boosted', classifier = 'boosted-trees' },
        { label = 'filled', classifier = 'boosted-trees', gaps = 'fill' },
        { label = 'plain', classifier = 'logistic' },
        { label = 'flagged', classifier = 'logistic', gaps = 'flag' },
    ]";
    let text = experiment("group_copies = false", &format!("metrics = ['avacc']\n{pipelines}"));
    let desk = Desk::with(&[("f.csv", &rows), ("e.toml", &text), ("new.csv", "visits\n1\n?\n")]);
    desk.run("e.toml --out r");
    let is_perfect = |row: &common::Row| row["value"].parse::<f64>().unwrap() == 1.0;
    let perfect = desk.rows("r/scores.csv").iter().map(is_perfect).collect_vec();
    assert_eq!(perfect, [true, false, false, true]);

    desk.run("fit e.toml --pipeline boosted -o m.json");
    desk.run("predict m.json new.csv -o out.csv");
    assert_eq!(scores(&desk, "out.csv").iter().map(|own| own.round()).collect_vec(), [0.0, 1.0]);
}

#[test]
fn a_damaged_model_is_refused_and_no_other_file_is_replaced() {
    let desk = fitted("classifier = 'cart'");
    let model = desk.read("m.json");
    for (text, cause) in [
        (model[..model.len() / 2].to_owned(), "damaged"),
        (model.replace("north", "nurth"), "damaged"),
        (model.replacen(":1,", ":9,", 1), "format 9"),
        (String::new(), "not a saved model"),
        (desk.read("f.csv"), "not a saved model"),
    ] {
        desk.write("bad.json", &text);
        desk.fails("predict bad.json f.csv -o out.csv", 2, &["bad.json", cause]);
    }
    desk.write("windows.json", &model.replace('\n', "\r\n"));
    desk.run("predict windows.json f.csv -o out.csv");

    desk.run("fit e.toml -o m.json");
    desk.fails("fit e.toml -o f.csv --overwrite", 2, &["is not a model"]);
    desk.fails("fit e.toml -o m.json --pipeline car", 2, &["did you mean `cart`"]);
    desk.write("e.toml", &desk.read("e.toml").replace("cart", "knn"));
    desk.fails("fit e.toml -o m.json", 2, &["--overwrite"]);
    assert_eq!(desk.read("m.json"), model);
}

/// The files are never regenerated: a new format needs a new number and a migration.
#[test]
fn models_of_each_released_format_give_the_scores_that_they_gave() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/model-1");
    let desk = Desk::with(&[]);
    desk.place(".", &common::files_under(&folder));
    let expected = desk.rows("expected.csv");
    assert!(expected.len() > 8);
    for row in expected {
        desk.run(&format!("predict {}.json new.csv -o out.csv --overwrite", row["model"]));
        let answers = desk
            .rows("out.csv")
            .into_iter()
            .map(|own| format!("{} {}", own["predicted"], own["score_yes"]));
        assert_eq!(answers.format(" ").to_string(), row["answers"], "{}", row["model"]);
    }
}

#[test]
fn random_labels_score_at_chance_with_a_tuned_threshold_and_with_calibration() {
    let mut rng = Seed(1).rng();
    let noise = table("a,b,c,y", 3000, |_| {
        format!(
            "{:.4},{:.4},{:.4},{}",
            rng.normal(),
            rng.normal(),
            rng.normal(),
            u8::from(rng.unit() < 0.2)
        )
    });
    let pipelines = [
        "decision = 'tuned'",
        "calibration = 'isotonic', decision = 'prior'",
        "calibration = 'sigmoid', decision = 0.2",
    ]
    .map(|keys| {
        format!("{{ sampler = 'smote', classifier = {{ name = 'knn', k = [1, 9] }}, {keys} }}")
    });
    let rest = format!("metrics = ['avacc', 'auc']\npipelines = [{}]", pipelines.join(", "));
    let desk = Desk::with(&[("f.csv", &noise), ("e.toml", &experiment("target = 'y'", &rest))]);
    desk.run("e.toml --predictions");
    let rows = desk.rows("results/e/scores.csv");
    assert_eq!(rows.len(), 6);
    assert!(
        rows.iter().all(|row| (row["value"].parse::<f64>().unwrap() - 0.5).abs() < 0.035),
        "{rows:?}"
    );
}

/// The seed follows the data, so this takes folds by time, which have no chance in them.
#[test]
fn the_labels_of_the_test_rows_move_no_threshold_and_no_calibration() {
    let pipelines = ["decision = 'tuned'", "calibration = 'isotonic'", "calibration = 'sigmoid'"]
        .map(|keys| format!("{{ classifier = {{ name = 'knn', k = [5, 15] }}, {keys} }}"));
    let rest = format!("metrics = ['avacc', 'auc']\npipelines = [{}]", pipelines.join(", "));
    let answers = |test: &str| {
        let text = experiment("time = 'day', test = 'next.csv', positive = 'yes'", &rest);
        let desk =
            Desk::with(&[("f.csv", &flights(300, 1)), ("next.csv", test), ("e.toml", &text)]);
        desk.run("e.toml --predictions");
        let mut rows = desk.rows("results/e/predictions.csv");
        let truths = rows.iter_mut().map(|row| row.remove("truth").unwrap()).collect_vec();
        (truths, rows)
    };
    let test = flights(200, 2);
    let flipped = test.replace(",no\n", ",\n").replace(",yes\n", ",no\n").replace(",\n", ",yes\n");
    let ((truths, rows), (other_truths, other_rows)) = (answers(&test), answers(&flipped));
    assert!(truths.iter().zip_eq(&other_truths).all(|(a, b)| a != b));
    assert!(rows.len() == 600 && rows == other_rows);
}

#[test]
fn an_early_period_without_the_rare_class_does_not_turn_the_calibration_over() {
    let flights = flights(1200, 1);
    let calm = |line: &str| match line < "2021-05" {
        true => line.replace(",yes", ",no"),
        false => line.to_owned(),
    };
    let rest = "metrics = ['auc']
        pipelines = [{ classifier = 'logistic' }, { classifier = 'logistic', calibration = 'sigmoid' }]";
    let desk = Desk::with(&[
        ("f.csv", &flights.lines().map(calm).join("\n")),
        ("next.csv", &self::flights(400, 2)),
        ("e.toml", &experiment("time = 'day', test = 'next.csv'", rest)),
    ]);
    desk.run("e.toml");
    let auc = desk.rows("results/e/scores.csv").into_iter().map(|row| row["value"].clone());
    let auc = auc.map(|value| value.parse::<f64>().unwrap()).collect_vec();
    assert!(auc[0] > 0.75 && (auc[0] - auc[1]).abs() < 1e-9, "{auc:?}");
    assert!(desk.read("results/e/folds.csv").contains("learnt without it"));
}

#[test]
fn new_dates_are_read_in_the_stated_order_and_never_as_times_of_day() {
    let text = experiment("numeric = ['day']", "[[pipelines]]\nclassifier = 'logistic'");
    let desk = Desk::with(&[("f.csv", &flights(400, 1)), ("e.toml", &text)]);
    desk.run("fit e.toml -o m.json");
    let with_day = |day: &str| {
        desk.write("n.csv", &format!("day,miles,gate,origin\n{day},500,3,west\n,,,\n"));
    };
    with_day("2021-10-02");
    assert!(desk.run("predict m.json n.csv -o a.csv").stderr.contains("left out: 1"));
    with_day("10/02/2021");
    desk.fails("predict m.json n.csv -o b.csv", 2, &["line 2", "date"]);
    desk.run("predict m.json n.csv -o b.csv --date-order mdy");
    desk.run("predict m.json n.csv -o c.csv --date-order dmy");
    assert_eq!(scores(&desk, "a.csv"), scores(&desk, "b.csv"));
    assert_ne!(scores(&desk, "a.csv"), scores(&desk, "c.csv"));
    with_day("08:00");
    desk.fails("predict m.json n.csv -o a.csv", 2, &["line 2", "is not a date"]);
}

#[test]
fn a_model_that_loses_to_a_constant_answer_is_not_recommended() {
    let rest = "metrics = ['cost']\npipelines = [{ classifier = 'cart' }, { classifier = 'knn' }]";
    let text = experiment("costs = { fn = 100 }", rest);
    let desk = Desk::with(&[("f.csv", &flights(400, 1)), ("e.toml", &text)]);
    let summary = desk.run("e.toml").stdout;
    assert!(
        summary.contains("Always answering \"yes\" costs")
            && summary.contains("no pipeline's mean cost is lower")
            && !summary.contains("Use “")
    );

    for (costs, keys, cause) in [
        ("fn = 20, yes = 3", "decision = 'cost'", "is given twice"),
        ("fn = 20", "decision = { yes = 0.1, Yes = 0.2, YES = 0.3 }", "is named twice"),
        ("fn = 20", "decision = ['tuned', 'cost']", "add a pipeline for each"),
        ("fn = 20", "calibration = ['sigmoid']", "add a pipeline for each"),
    ] {
        let rest = format!("pipelines = [{{ classifier = 'cart', {keys} }}]");
        desk.write("bad.toml", &experiment(&format!("costs = {{ {costs} }}"), &rest));
        desk.fails("bad.toml", 2, &[cause]);
    }
}

#[test]
fn a_test_file_is_the_hold_out_that_a_column_would_make() {
    let (train, test) = (flights(300, 1), flights(200, 2));
    let marked = |text: &str, part: &str| {
        text.lines().skip(1).map(|line| format!("{line},{part}\n")).join("")
    };
    let joined = format!(
        "day,miles,gate,origin,late,part\n{}{}",
        marked(&train, "train"),
        marked(&test, "test")
    );
    let reversed = test.lines().map(|line| line.split(',').rev().join(",")).join("\n");
    let rest = "metrics = ['cost']\npipelines = [{ classifier = 'cart', decision = 'tuned' }, { classifier = 'cart' }]";
    let keys = "time = 'day', costs = { yes = 5 }";
    let desk = Desk::with(&[
        ("one/f.csv", &joined),
        ("one/e.toml", &experiment(&format!("fold = 'part', {keys}"), rest)),
        ("two/f.csv", &train),
        ("two/next.csv", &reversed),
        ("two/e.toml", &experiment(&format!("test = 'next.csv', {keys}"), rest)),
    ]);
    desk.run("one/e.toml --out a");
    assert!(desk.run("two/e.toml --out b").stdout.contains("jackknife"));
    assert_eq!(desk.read("a/blocks.csv"), desk.read("b/blocks.csv"));
    desk.run("verify b --data two");

    desk.write("two/next.csv", &flights(200, 1).replace(".5", ".6"));
    desk.fails(
        "two/e.toml",
        2,
        &["its test file next.csv, line", "is not after that of a training row"],
    );
    desk.write("two/next.csv", &test.replace("gate", "door"));
    desk.fails("two/e.toml", 2, &["next.csv", "unknown column `gate`"]);
}

#[test]
fn new_costs_refit_only_the_pipelines_that_use_them() {
    let rest = "metrics = ['cost']\npipelines = [{ classifier = 'logistic', decision = 'cost' }, { classifier = 'logistic' }]";
    let desk = Desk::with(&[
        ("f.csv", &flights(300, 1)),
        ("e.toml", &experiment("costs = { fn = 20 }", rest)),
    ]);
    desk.run("e.toml");
    desk.write("e.toml", &experiment("costs = { yes = { no = 7 } }", rest));
    assert_eq!(desk.missing_cells("e.toml"), 3);
    desk.run("e.toml");
    for row in desk.rows("results/e/folds.csv") {
        let confusion = metrics::ConfusionMatrix::parse(&row["confusion"], 2).unwrap();
        let total: u64 = confusion
            .cells()
            .map(|(truth, predicted, rows)| rows * [[0, 1], [7, 0]][truth][predicted])
            .sum();
        assert_eq!(row["cost"].parse::<f64>().unwrap(), total as f64 / confusion.rows() as f64);
    }
}

#[test]
fn a_decision_that_cannot_be_made_is_refused_with_its_line() {
    for (keys, pipeline, cause) in [
        ("time = 'origin'", "", "neither a date nor a number"),
        ("costs = { fn = -1 }", "", "costs less than the right answer"),
        ("target = 'origin', costs = { fn = 2 }", "", "needs two classes"),
        ("name = 'f'", "decision = 'cost'", "needs `costs`"),
        ("name = 'f'", "decision = 'tunde'", "did you mean `tuned`"),
        ("name = 'f'", "decision = 5", "between 0 and 1"),
        ("target = 'origin'", "decision = 0.1", "a table by class name"),
        ("name = 'f'", "decision = 'tuned'\ntuning_metric = 'auc'", "no threshold changes AUC"),
        ("name = 'f'", "class_weight = { yse = 3 }", "did you mean `yes`"),
        ("name = 'f'", "class_weight = { yes = 0 }", "weight must be"),
        ("name = 'f'", "calibration = 'platt'", "sigmoid"),
    ] {
        let text = experiment(keys, &format!("[[pipelines]]\nclassifier = 'cart'\n{pipeline}"));
        let desk = Desk::with(&[("f.csv", &flights(200, 1)), ("e.toml", &text)]);
        desk.fails("e.toml", 2, &["e.toml, line", cause]);
    }
}
