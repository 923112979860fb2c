//! `init`, `resample`, `compare` and `submit`, and users' text in everything that we write.

mod common;

use base::Seed;
use common::{Desk, SMALL, table};

fn loans() -> String {
    let mut rng = Seed(1).rng();
    table("id;income;children;colour;default", 80, |row| {
        let income = if row == 7 {
            "?".to_owned()
        } else {
            format!("{:.2}", 3000.0 + 400.0 * rng.normal() - 700.0 * f64::from(row % 4 == 0))
                .replace('.', ",")
        };
        format!(
            "L{row};{income};{};{};{}",
            [10, 20][rng.below(2)],
            ["red", "blue"][rng.below(2)],
            if row % 4 == 0 { "01" } else { "1" }
        )
    })
}

#[test]
fn init_writes_an_experiment_that_runs_and_answers() {
    let desk = Desk::with(&[("my loans.csv", &loans())]);
    desk.write("e.toml", &desk.run("init 'my loans.csv' --target Default").stdout);
    let output = desk.run("e.toml");
    assert!(output.stderr.starts_with("my loans: 80 rows; 2 numeric columns and 1 categorical (colour: 2 levels); 1 missing values; classes in `default`: 01 (20, positive), 1 (60)"), "{output:?}");
    assert!(output.stdout.replace('\n', " ").contains("doing nothing"));
}

/// Runs the experiment that `init` writes, with no sampler and this classifier, and gives its AvAcc.
fn score_after_init(desk: &Desk, flags: &str, classifier: &str) -> f64 {
    let starter = desk.run(&format!("init in.csv {flags}")).stdout;
    let (settings, _) = starter.split_once("[[pipelines]]").unwrap();
    let methods = format!("[[samplers]]\nname = 'none'\n[[classifiers]]\nname = '{classifier}'\n");
    desk.write("e.toml", &format!("{settings}{methods}"));
    desk.run("e.toml --repeats 1 --out r");
    desk.mean_score("r", "none", "avacc")
}

#[test]
fn patients_copies_and_dates_do_not_give_noise_away() {
    let mut rng = Seed(1).rng();
    let units: Vec<[f64; 3]> = (0..100).map(|_| [(); 3].map(|()| rng.normal())).collect();
    let label = |row: usize| u8::from(units[row % 100][2] > 0.3);
    let patients = table("a,patient_id,y", 600, |row| {
        format!("{:.4},{},{}", rng.normal(), row % 100, label(row))
    });
    let dates = table("a,day,y", 600, |row| {
        format!(
            "{:.4},2021-{:02}-{},{}",
            rng.normal(),
            1 + row % 100 / 10,
            10 + row % 10,
            label(row)
        )
    });
    let copies = table("a,b,y", 600, |row| {
        format!("{:.3},{:.3},{}", units[row % 100][0], units[row % 100][1], label(row))
    });
    for (text, leak) in [
        (patients, "--numeric patient_id"),
        (dates, "--numeric day"),
        (copies, "--group-copies false"),
    ] {
        let desk = Desk::with(&[("in.csv", &text)]);
        let honest = score_after_init(&desk, "", "cart");
        assert_eq!(
            desk.read("e.toml").contains("group = \"patient_id\""),
            leak.contains("patient")
        );
        let leaky = score_after_init(&desk, leak, "cart");
        assert!(honest < 0.62 && leaky > 0.7, "{leak}: {honest} and {leaky}");
    }
}

#[test]
fn init_chooses_the_robust_scale_for_a_table_with_an_outlier() {
    let scores = ["0.5", "1000"].map(|first| {
        let mut rng = Seed(1).rng();
        let text = table("a,b,y", 300, |row| {
            let label = u8::from(row % 4 == 1);
            let signal = format!("{:.4}", rng.normal() + 3.0 * f64::from(label));
            format!("{},{:.4},{label}", if row == 0 { first } else { &signal }, rng.normal())
        });
        let desk = Desk::with(&[("in.csv", &text)]);
        let score = score_after_init(&desk, "", "knn");
        assert_eq!(desk.read("e.toml").contains("scale = \"robust\""), first == "1000");
        score
    });
    assert!(scores[0] > 0.85 && (scores[0] - scores[1]).abs() < 0.03, "{scores:?}");
}

#[test]
fn init_gives_splits_codes_and_unlabelled_rows_their_keys() {
    let text = table("ticket,visit_id,user_id,x,y,set", 80, |row| {
        let ticket = format!("{}{}", if row % 4 == 0 { "PC " } else { "" }, 900 + 7 * row);
        let label = if row == 5 { "NA" } else { ["0", "1"][row % 2] };
        let part = if row < 60 { "train" } else { "test" };
        format!("{ticket},{},{},{}.5,{label},{part}", row / 2, row / 4, row * 7 % 81)
    });
    let desk = Desk::with(&[("in.csv", &text)]);
    desk.fails("init in.csv", 2, &["in.csv", "line 7", "drop_unlabelled"]);
    let starter = desk.run("init in.csv --drop-unlabelled").stdout;
    let keys = r#"target = "y", group = "user_id", fold = "set", drop_unlabelled = true, ignore = ["ticket", "visit_id"]"#;
    assert!(starter.contains(keys), "{starter}");
}

#[test]
fn every_sampler_writes_the_inputs_columns_and_keeps_untouched_rows() {
    let (input, desk) = (loans(), Desk::with(&[("in.csv", &loans())]));
    let originals: Vec<&str> = input.lines().skip(1).collect();
    for entry in samplers::registry() {
        let name = &entry.about.name;
        desk.run(&format!(
            "resample in.csv -o out.csv --overwrite --sampler {name} --ignore id --provenance"
        ));
        let output = desk.read("out.csv");
        assert!(output.starts_with("id;income;children;colour;default;origin;parents\n"));
        for line in output.lines().skip(1) {
            let cells: Vec<&str> = line.split(';').collect();
            let parents: Vec<Vec<&str>> = cells[6]
                .split(' ')
                .map(|row| originals[row.parse::<usize>().unwrap()].split(';').collect())
                .collect();
            assert!(
                ["red", "blue"].contains(&cells[3])
                    && parents.iter().all(|parent| parent[4] == cells[4])
                    && !line.contains('.'),
                "{name}: {line}"
            );
            match cells[5] {
                "original" => assert_eq!(cells[..5], parents[0], "{name}"),
                "moved" => assert_eq!(cells[0], parents[0][0], "{name}"),
                // A copy is its parent's text.
                _ if cells[..5] == parents[0] => {}
                _ => assert!(
                    cells[0].is_empty()
                        && (1000.0..5000.0)
                            .contains(&cells[1].replace(',', ".").parse::<f64>().unwrap()),
                    "{name}: {line}"
                ),
            }
            if name.contains("smo") {
                assert!(
                    (10.0..=20.0).contains(&cells[2].replace(',', ".").parse::<f64>().unwrap()),
                    "{name}: {line}"
                );
            }
        }
    }
}

#[test]
fn a_workbook_comes_back_as_it_went_out() {
    let desk = Desk::with(&[("in.csv", &loans())]);
    desk.run("resample in.csv -o out.xlsx --sampler smote --set k=3 --set ratio=100 --ignore id");
    assert!(
        desk.run("resample out.xlsx -o back.csv --sampler none --ignore id")
            .stdout
            .contains("01 (40), 1 (60)")
    );
    assert_eq!(desk.rows("back.csv")[7]["income"], "?");
}

#[test]
fn resample_never_harms_its_input_or_an_earlier_output() {
    let desk = Desk::with(&[("in.csv", &loans()), ("out.csv", "earlier")]);
    let before = desk.files("");
    desk.fails("resample in.csv -o ./in.csv --sampler smote --ignore id", 2, &["is the input"]);
    desk.fails("resample in.csv -o out.csv --sampler smote", 2, &["in.csv", "`id`", "ignore"]);
    desk.fails("resample in.csv -o out.csv --sampler smote --set kk=3", 2, &["did you mean `k`"]);
    desk.fails("resample in.csv -o out.png --sampler smote --ignore id", 2, &[".xlsx"]);
    assert!(desk.files("") == before);
}

#[test]
fn compare_ranks_anyones_table() {
    let scores =
        table("set,good,bad,worse", 8, |row| format!("d{row},0.9{row},0.8{0},0.7{0}", row / 2))
            + "Mean,0.9,0.8,0.7\n";
    let desk = Desk::with(&[("t.csv", &scores), ("gap.csv", &scores.replace("0.93", ""))]);
    let first = |flag: &str| {
        desk.run(&format!("compare t.csv --out r {flag}"))
            .stdout
            .lines()
            .nth(4)
            .unwrap()
            .split(' ')
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!([first("--lower-is-better"), first("")], ["worse", "good"]);
    // Ranks 1 and 3 in all eight sets have a chance of 2 / 6⁸; eight wins give Wilcoxon's 2 / 2⁸.
    let pair = &desk.rows("r/pairs.csv")[1];
    for (column, expected) in [
        ("p_rank", 1.190748e-6),
        ("p_shaffer", 3.0 * 1.190748e-6),
        ("p_wilcoxon", 0.0078125),
        ("p_holm", 0.0234375),
    ] {
        assert!((pair[column].parse::<f64>().unwrap() / expected - 1.0).abs() < 1e-6, "{pair:?}");
    }
    assert!(desk.read("r/plots/critical-difference.svg").contains("good (1.00)"));
    desk.write("bare.csv", "A,B\n90,80\n85,70\n70,71\n");
    assert!(desk.run("compare bare.csv").stdout.starts_with("bare: 2 methods on 3 data sets"));
    desk.write("e.toml", SMALL);
    desk.run("e.toml");
    assert!(
        desk.run("compare results/e/tables/scores-avacc.csv")
            .stdout
            .contains("2 methods on 2 data sets")
    );
    desk.fails("compare gap.csv --out r", 2, &["gap.csv", "line 5, column `good`"]);
}

#[test]
fn users_text_stays_text() {
    let label = r"=1+1 <script>|\input{x}_%&[a](b)";
    let desk = Desk::with(&[(
        "e.toml",
        &format!(
            "title = '{label}'\n{}",
            SMALL.replace("name = \"none\"", &format!("name = \"none\"\nlabel = '{label}'"))
        ),
    )]);
    desk.run("e.toml --out r");
    for (file, expected) in [
        ("index.html", "=1+1 &lt;script&gt;"),
        ("plots/critical-difference-avacc.svg", "=1+1 &lt;script&gt;"),
        (
            "tables/means.tex",
            r"\textless{}script\textgreater{}\textbar{}\textbackslash{}input\{x\}\_\%\&{[}a](b)",
        ),
        ("tables/means.md", r"&lt;script\>\|\\input{x}\_%&amp;\[a\](b)"),
    ] {
        let text = desk.read(&format!("r/{file}"));
        assert!(text.contains(expected) && !text.contains("<script"), "{file}");
    }
    assert_eq!(desk.rows("r/tables/means.csv")[0]["Method"], format!("'{label}"));
    assert_eq!(desk.rows("r/scores.csv")[0]["sampler"], label);
}

#[test]
#[cfg(unix)]
fn the_slurm_script_keeps_odd_names_as_words() {
    use std::os::unix::fs::PermissionsExt;
    // This sbatch runs each task at once. scripts/test-slurm uses the real one.
    let sbatch = "#!/bin/sh\nfor word; do case $word in --wrap=*) job=${word#*=};; --array=*) tasks=${word#*=};; --comment=*) printf %s \"$word\" > seen;; esac; done\n\
                  for task in $(seq $(echo ${tasks:-1} | tr - ' ')); do SLURM_ARRAY_TASK_ID=$task sh -c \"$job\" >&2 || exit; done; echo 7\n";
    let name = "it's $(touch harm) `touch harm`;\n.toml";
    let desk = Desk::with(&[(name, SMALL), ("sbatch", sbatch)]);
    std::fs::set_permissions(desk.path("sbatch"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut submit = desk.command("submit --shards 2 --out r");
    submit
        .args([name, "--", "--comment=$(touch harm) 'x'"])
        .env("PATH", format!("{}:/usr/bin:/bin", desk.path("").display()));
    let output = common::Output::from(submit.output().unwrap());
    assert!(output.code == Some(0) && output.stdout.contains("for shards 1-2"), "{output:?}");
    assert!(desk.path("r/scores.csv").exists() && !desk.path("harm").exists());
    assert_eq!(desk.read("seen"), "--comment=$(touch harm) 'x'");
}
