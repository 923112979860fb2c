//! Kills, damage, full disks and failing methods lose nothing but the cells in flight.

mod common;

use base::Seed;
use common::{Desk, SMALL, files_under};
use std::path::Path;
use std::process::Child;
use std::time::{Duration, Instant};

/// Long enough to be caught in the middle.
fn longer(repeats: usize) -> String {
    SMALL.replace("repeats = 2", &format!("repeats = {repeats}")).replace("\"wine\"", "\"yeast\"")
}

fn cached_cells(desk: &Desk, cache: &str) -> usize {
    desk.files(&format!("{cache}/v1")).values().flatten().filter(|&&byte| byte == b'\n').count()
}

fn wait_for_cells(desk: &Desk, cache: &str, cells: usize, child: &mut Child) {
    while cached_cells(desk, cache) < cells && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn fifty_kills_and_a_resume_give_the_bytes_of_an_unbroken_run() {
    let desk = Desk::with(&[("e.toml", &longer(40))]);
    desk.run("e.toml --out whole --cache c1");
    let started = Instant::now();
    desk.run("e.toml --out whole --cache c1");
    let (writing, mut rng) = (started.elapsed(), Seed(1).rng());
    // Forty kills fall among the cells, and ten while the results are being written.
    for kill in 1..=50 {
        let mut child = desk.command("e.toml --out broken --cache c2").spawn().unwrap();
        wait_for_cells(&desk, "c2", (16 * kill - rng.below(16)).min(640), &mut child);
        std::thread::sleep(
            if kill > 40 { writing } else { Duration::from_millis(2) }.mul_f64(rng.unit()),
        );
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    desk.run("e.toml --out broken --cache c2");
    desk.assert_same("whole", "broken");
}

#[test]
#[cfg(unix)]
fn an_interrupt_leaves_a_partial_table_beside_the_full_one() {
    let desk = Desk::with(&[("e.toml", &longer(2000))]);
    let mut child = desk.command("e.toml").spawn().unwrap();
    wait_for_cells(&desk, "results/.cache", 200, &mut child);
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let output = common::Output::from(child.wait_with_output().unwrap());
    assert!(
        output.code == Some(1)
            && output.stdout.contains("Partial run")
            && output.stderr.contains("run again to resume"),
        "{output:?}"
    );
    assert!(
        !desk.path("results/e").exists()
            && desk.read("results/e-partial/tables/means.md").contains("of 2000 repeats finished")
    );
    let repeats = desk.rows("results/e-partial/scores.csv").len() / 8;
    desk.run(&format!("e.toml --repeats {repeats} --collect --out same"));
    assert_eq!(desk.read("same/scores.csv"), desk.read("results/e-partial/scores.csv"));
}

#[test]
fn a_smaller_run_never_replaces_a_fuller_one() {
    let desk = Desk::with(&[("e.toml", SMALL)]);
    desk.run("e.toml");
    let full = desk.files("results/e");
    assert!(
        desk.run("e.toml --quick").stdout.replace('\\', "/").contains("results/e-quick/index.html")
    );
    assert!(desk.run("e.toml --budget 1").stdout.contains("budget of 1"));
    desk.fails("e.toml --quick --out results/e", 2, &["fuller run"]);
    desk.fails("e.toml --budget 1 --out results/e", 2, &["fuller run"]);
    desk.run("e.toml --repeats 1 --cache half");
    desk.fails("e.toml --collect --cache half --out results/e", 1, &["partial"]);
    assert!(desk.files("results/e") == full && desk.path("results/e-partial/scores.csv").exists());

    desk.run("e.toml --repeats 3 --out more");
    desk.fails("e.toml --out more", 2, &["fuller run"]);
    desk.write("index.html", "mine");
    desk.fails("e.toml --out .", 2, &["index.html", "overwritten"]);
    std::fs::remove_file(desk.path("index.html")).unwrap();
    desk.write("scores.csv", "mine,precious\n");
    desk.fails("e.toml --out .", 2, &["scores.csv", "overwritten"]);
}

#[test]
fn a_damaged_record_costs_its_own_cell() {
    let desk = Desk::with(&[("e.toml", SMALL)]);
    desk.run("e.toml --out whole --cache c");
    for (name, mut bytes) in desk.files("c/v1") {
        // A changed digit, a lost line end and a torn last line.
        let digit = bytes.windows(10).position(|window| window == b"\"before\":[").unwrap() + 10;
        bytes[digit] ^= 1;
        let line_end =
            bytes.iter().enumerate().filter(|&(_, &byte)| byte == b'\n').nth(4).unwrap().0;
        bytes[line_end] = 0xff;
        bytes.truncate(bytes.len() - 20);
        std::fs::write(desk.path("c/v1").join(name), bytes).unwrap();
    }
    assert_eq!(desk.missing_cells("e.toml --cache c"), 2 * 3);
    desk.run("e.toml --out mended --cache c");
    desk.assert_same("whole", "mended");
}

#[test]
#[cfg(unix)]
fn a_full_disk_stops_the_run_and_keeps_what_was_done() {
    let desk = Desk::with(&[("e.toml", SMALL)]);
    // A limit on file size fails writes halfway, as a full disk does.
    let with_small_disk = |arguments: &str| {
        let script = format!("trap '' XFSZ; ulimit -f 4; exec \"$0\" e.toml {arguments}");
        let output = common::Output::from(
            std::process::Command::new("sh")
                .args(["-c", &script, common::PROGRAM])
                .current_dir(desk.path(""))
                .output()
                .unwrap(),
        );
        assert!(output.code == Some(1) && output.stderr.contains("cannot write"), "{output:?}");
    };
    with_small_disk("--out r");
    assert!((1..32).contains(&desk.missing_cells("e.toml")));
    desk.run("e.toml --out r");
    with_small_disk("--out r");
    desk.run("e.toml --out whole --cache fresh");
    desk.assert_same("whole", "r");
}

#[test]
#[cfg(unix)]
fn gzipped_results_are_read_like_plain_ones() {
    let desk = Desk::with(&[("e.toml", SMALL)]);
    desk.run("e.toml --out r");
    let page = desk.read("r/index.html");
    assert!(
        std::process::Command::new("gzip")
            .arg(desk.path("r/folds.csv"))
            .status()
            .unwrap()
            .success()
    );
    desk.write("r/index.html", "");
    desk.run("report r");
    desk.run("verify r");
    assert!(desk.read("r/index.html") == page);
    let packed = std::fs::read(desk.path("r/folds.csv.gz")).unwrap();
    std::fs::write(desk.path("r/folds.csv.gz"), &packed[..packed.len() / 2]).unwrap();
    desk.fails("report r", 2, &["folds.csv.gz"]);
}

#[test]
fn two_processes_share_a_cache() {
    let desk = Desk::with(&[("e.toml", &longer(10))]);
    let children =
        ["a", "b"].map(|out| desk.command(&format!("e.toml --out {out}")).spawn().unwrap());
    assert!(children.into_iter().all(|child| child.wait_with_output().unwrap().status.success()));
    desk.run("e.toml --out alone --cache fresh");
    desk.run("e.toml --out warm --collect");
    for out in ["a", "b", "warm"] {
        desk.assert_same("alone", out);
    }
}

base::parameters! {
    /// Panics on glass, or when told to.
    pub struct Fragile {
        /// Whether to panic on any data.
        always: bool = false,
    }
}

impl samplers::Sampler for Fragile {
    const NAME: &'static str = "fragile";
    const TITLE: &'static str = "Fragile";

    fn resample(
        &self,
        train: &samplers::Train,
        targets: &[usize],
        _: Seed,
    ) -> base::Result<samplers::Resampled> {
        assert!(!self.always && train.data.classes != 6, "it shattered");
        Ok(samplers::Resampled::start(train, targets))
    }
}

#[test]
fn a_panicking_sampler_fails_its_own_cells_only() {
    let desk = Desk::with(&[(
        "e.toml",
        &format!("{SMALL}[[samplers]]\nname = \"fragile\"\nalways = [true, false]\n"),
    )]);
    let registry = runner::Registry::builtin().with_sampler::<Fragile>("");
    let arguments = [
        "skewbench".into(),
        desk.path("e.toml"),
        "--out".into(),
        desk.path("r"),
        "--cache".into(),
        desk.path("c"),
    ];
    let run = |mode: &[&str]| {
        runner::run_arguments(
            arguments.iter().map(Into::into).chain(mode.iter().map(Into::into)),
            &registry,
        )
    };
    // The report job of a sharded run knows of the failures too.
    assert_eq!([run(&["--shard", "1/1"]), run(&["--collect"])], [1, 1]);
    let collected = desk.files("r");
    assert!(run(&[]) == 1 && desk.files("r") == collected);
    for fold in desk.rows("r/folds.csv") {
        let (is_fragile, on_glass) = (fold["sampler"] == "fragile", fold["dataset"] == "glass");
        assert_eq!(
            fold["error"],
            if is_fragile && on_glass {
                "every candidate failed: the sampler panicked: it shattered"
            } else {
                ""
            }
        );
        assert_eq!(
            (fold["avacc"].is_empty(), fold["fallbacks"].contains("candidates failed")),
            (is_fragile && on_glass, is_fragile && !on_glass)
        );
    }
    assert_eq!(desk.rows("r/scores.csv").len(), 5 * 2 * 2);
    assert!(
        desk.read("r/tables/scores-avacc.md").contains("missing")
            && desk.read("r/index.html").contains("it shattered")
    );
}

/// `formats/N` holds a cache and results folders as format N wrote them. They are never regenerated.
#[test]
fn stored_formats_still_open_whole() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1");
    let desk = Desk::with(&[]);
    desk.place("", &files_under(&stored));
    let table = desk.run("report run").stdout;
    let expected = format!("{:.2}", 100.0 * desk.mean_score("run", "mc-ccr", "avacc"));
    assert!(table.contains(&expected) && table.contains("(50.00, "), "{table}");
    desk.run("report illustration");
    assert!(desk.read("illustration/plots/figure1.svg").contains("minority"));

    let shelves: Vec<String> = std::fs::read_dir(desk.path("cache/v1"))
        .unwrap()
        .map(|shelf| shelf.unwrap().file_name().into_string().unwrap())
        .collect();
    let mut cache =
        records::Cache::open(&desk.path("cache"), shelves.iter().map(String::as_str)).unwrap();
    let keys: Vec<_> = cache.keys().collect();
    let tested: u64 = keys.iter().map(|&key| cache.get(key).unwrap().result.confusion.rows()).sum();
    assert_eq!((keys.len(), tested), (16, 2 * 2 * (214 + 178)));

    desk.write(
        "run/manifest.toml",
        &desk.read("run/manifest.toml").replace("format = 2", "format = 99"),
    );
    desk.fails("report run", 2, &["format 99", "upgrade"]);
}
