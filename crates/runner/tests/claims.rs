//! `[[claims]]`, on pipelines whose order is known.

mod common;

use common::Desk;
use records::{Folder, Staging};
use report::claims::{self, Outcome, Verdict};

/// Five neighbours beat 200, which on these small sets nearly always name the largest class.
const EXPERIMENT: &str = r#"
datasets = ["wine", "zoo", "glass", "newthyroid", "lymphography", "automobile", "hayes-roth", "dermatology", "ecoli", "cleveland"]
metrics = ["avacc", "cen"]
validation = { folds = 3, repeats = 2 }
noise.levels = [0.0, 0.2, 0.4]
pipelines = [
  { label = "few", classifier = { name = "knn", k = 5 } },
  { label = "twin", classifier = { name = "knn", k = 5 } },
  { label = "near", classifier = { name = "knn", k = 6 }, ranked = false },
  { label = "many", classifier = { name = "knn", k = 200 } },
]
"#;

fn claim(keys: &str) -> String {
    let metrics = if keys.contains("metrics") { "" } else { "metrics = ['avacc']" };
    format!("[[claims]]\nsays = 'It is <so>.'\n{metrics}\n{}\n", keys.replace("; ", "\n"))
}

fn verdicts(desk: &Desk, folder: &str) -> Vec<Verdict> {
    let results = Folder::open(&desk.path(folder)).unwrap().results().unwrap();
    claims::judge(&results).iter().map(claims::Judgement::verdict).collect()
}

#[test]
fn each_kind_finds_what_is_true_and_nothing_that_chance_gives() {
    use Verdict::{DoesNotHold, Holds, HoldsInPart, NotShown};
    let cases = [
        ("kind = 'beats'; of = ['few']; against = ['many']", Holds),
        ("kind = 'beats'; of = ['many']; against = ['few']", DoesNotHold),
        ("kind = 'beats'; of = ['few']; against = ['twin']", NotShown),
        ("kind = 'beats'; of = ['few']; against = ['many']; datasets = ['wine', 'zoo']", Holds),
        // A tie for first place, with no lead over anyone.
        ("kind = 'best'; of = ['few']; against = ['twin']", NotShown),
        ("kind = 'best'; of = ['few']", Holds),
        ("kind = 'ranks-first'; of = ['few']", Holds),
        ("kind = 'ranks-first'; of = ['many']", DoesNotHold),
        ("kind = 'significantly-better'; of = ['few']; against = ['many']; noise = [0.0]", Holds),
        ("kind = 'significantly-better'; of = ['few']", NotShown),
        ("kind = 'wins-most'; of = ['few']; against = ['many']", Holds),
        ("kind = 'wins-most'; of = ['many']", DoesNotHold),
        ("kind = 'similar'; of = ['few']; against = ['twin']", Holds),
        ("kind = 'similar'; of = ['few']; against = ['many']", DoesNotHold),
        // The means are within a point, but not the interval.
        ("kind = 'similar'; of = ['few']; against = ['near']", NotShown),
        ("kind = 'peaks'; of = ['few', 'twin']", Holds),
        // Half of the peaks, as chance gives for one of two.
        ("kind = 'peaks'; of = ['few']; against = ['twin']", NotShown),
        // It has nothing to lose.
        ("kind = 'best'; of = ['many']; measure = 'change'", Holds),
        ("kind = 'best'; of = ['few']; measure = 'change'", DoesNotHold),
        ("kind = 'beats'; of = ['few']; against = ['twin']; measure = 'bend'", NotShown),
        ("kind = 'similar'; of = ['few']; against = ['twin']; metrics = ['avacc', 'cen']", Holds),
    ];
    let text: String = cases.iter().map(|(keys, _)| claim(keys)).collect();
    let desk = Desk::with(&[("e.toml", &format!("{EXPERIMENT}{text}"))]);
    assert!(desk.run("e.toml").stdout.contains("Claim: It is <so>. Verdict: it holds."));
    for ((keys, expected), verdict) in cases.iter().zip(verdicts(&desk, "results/e")) {
        assert_eq!(verdict, *expected, "{keys}");
    }
    let page = desk.read("results/e/index.html");
    assert!(page.find("It is &lt;so&gt;.").unwrap() < page.find("<table").unwrap());

    let results = Folder::open(&desk.path("results/e")).unwrap().results().unwrap();
    let mut parts = claims::judge(&results).remove(0).parts;
    parts.push(parts[0].clone());
    parts[1].outcome = Outcome::Contradicted;
    assert_eq!(Verdict::of(&parts), HoldsInPart);
}

#[test]
fn a_lead_on_each_of_a_few_data_sets_may_be_chance() {
    let kinds = ["ranks-first", "peaks", "wins-most"];
    let of = |label: &str, rival: &str| {
        kinds
            .map(|kind| claim(&format!("kind = '{kind}'; of = ['{label}']; against = ['{rival}']")))
    };
    let text = [of("few", "many"), of("many", "few")].concat().concat();
    let desk = Desk::with(&[("e.toml", &format!("{EXPERIMENT}{text}"))]);
    desk.run("e.toml --dataset wine --dataset zoo --dataset glass --out r");
    assert_eq!(verdicts(&desk, "r"), [Verdict::NotShown; 6]);
}

#[test]
fn a_starved_search_judges_nothing() {
    let tuned =
        r#"{ label = "tuned", sampler = { name = "smote", k = [1, 3] }, classifier = "knn" },"#;
    let text = EXPERIMENT.replace("pipelines = [", &format!("pipelines = [\n{tuned}"));
    let desk = Desk::with(&[(
        "e.toml",
        &(text + &claim("kind = 'beats'; of = ['tuned']; against = ['many']")),
    )]);
    desk.run("e.toml --quick --dataset wine --dataset zoo");
    assert_eq!(verdicts(&desk, "results/e-quick-dataset-wine-dataset-zoo"), [Verdict::NotJudged]);
}

#[test]
fn a_claim_about_something_else_is_refused_with_its_line() {
    for (keys, cause) in [
        ("kind = 'best'; of = ['fwe']", "did you mean `few`"),
        ("kind = 'best'; of = ['few', 'twin']", "takes one label"),
        ("kind = 'best'; of = ['few']; against = ['few']", "in both"),
        ("kind = 'best'; of = ['few']; datasets = ['car']", "data set of this experiment"),
        ("kind = 'best'; of = ['few']; noise = [0.2]; measure = 'change'", "needs 2 amounts"),
        ("kind = 'wins-most'; of = ['few']; measure = 'change'", "takes no `measure`"),
    ] {
        let desk = Desk::with(&[("e.toml", &format!("{EXPERIMENT}{}", claim(keys)))]);
        desk.fails("e.toml", 2, &["e.toml, line", cause]);
    }
}

#[test]
fn a_linked_folder_reads_as_a_whole_one_until_the_other_changes() {
    let desk = Desk::with(&[("e.toml", common::SMALL)]);
    desk.run("e.toml --repeats-for knn=1 --out home");
    desk.run("e.toml --out whole");
    desk.run("e.toml --out linked");
    Staging::begin(&desk.path("linked")).unwrap().link(&["home".to_owned()]).unwrap();
    assert_eq!(2 * desk.rows("linked/folds.csv").len(), desk.rows("whole/folds.csv").len());
    desk.run("report linked");
    desk.run("verify linked --sample 8");
    assert_eq!(desk.read("linked/index.html"), desk.read("whole/index.html"));

    desk.run("e.toml --repeats-for knn=1 --seed 2 --out home");
    desk.fails("report linked", 2, &["shares rows with `home`", "changed"]);
    std::fs::remove_dir_all(desk.path("home")).unwrap();
    desk.fails("verify linked", 2, &["shares rows with the folder `home`"]);
    desk.run("e.toml --out linked");
    desk.assert_same("linked", "whole");
}
