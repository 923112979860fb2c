//! `submit`, against a stand-in for `sbatch` that records its arguments.
#![cfg(unix)]

mod common;

use common::{Desk, Output, PROGRAM, SMALL};
use itertools::Itertools;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

const SBATCH: &str = r#"#!/bin/sh
echo >>submitted
id=$(($(wc -l <submitted)))
printf '%s\n' "$@" >"job$id"
echo "$id;cluster"
"#;

/// The arguments of one call of `sbatch`.
struct Job(Vec<String>);

impl Job {
    fn option(&self, name: &str) -> Option<&str> {
        let values = self.0.iter().filter_map(|word| word.strip_prefix(name)?.strip_prefix('='));
        values.at_most_one().expect("each option once")
    }

    fn indices(&self) -> Vec<usize> {
        let list = self.option("--array").unwrap().split('%').next().unwrap();
        let range = |range: &str| {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            first.parse().unwrap()..=last.parse().unwrap()
        };
        list.split(',').flat_map(range).collect()
    }

    /// Runs each of its tasks in one shell, with `program` in the place of skewbench.
    fn run(&self, desk: &Desk, indices: &[usize], program: &str) -> String {
        let wrapped = self.option("--wrap").unwrap().replace(PROGRAM, program);
        let indices = indices.iter().join(" ");
        // Without `exec`, a shell function can stand in, and a thousand tasks need no process.
        let script = format!(
            "shard() {{ echo \"$7\"; }}; for SLURM_ARRAY_TASK_ID in {indices}; do {}; done",
            wrapped.replace("exec ", "")
        );
        let mut shell = Command::new("sh");
        shell.args(["-ec", &script]).current_dir(desk.path(""));
        let output = Output::from(shell.output().unwrap());
        assert_eq!(output.code, Some(0), "{output:?}");
        output.stdout
    }
}

fn submit(desk: &Desk, arguments: &str) -> Vec<Job> {
    desk.write("submitted", "");
    desk.write("bin/sbatch", SBATCH);
    std::fs::set_permissions(desk.path("bin/sbatch"), PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", desk.path("bin").display(), std::env::var("PATH").unwrap());
    let mut command = desk.command(&format!("submit e.toml {arguments}"));
    let output = Output::from(command.env("PATH", path).output().unwrap());
    assert_eq!(output.code, Some(0), "{output:?}");
    let job = |id| Job(desk.read(&format!("job{id}")).lines().map(str::to_owned).collect());
    (1..=desk.read("submitted").lines().count()).map(job).collect()
}

#[test]
fn a_throttle_reaches_the_shards_and_not_the_report() {
    let desk = Desk::with(&[("e.toml", SMALL)]);
    for spelling in ["--array=1-3%2", "--array 1-3%2", "-a 0-99%2", "-a%2", "--arr=%2"] {
        let jobs = submit(&desk, &format!("--shards 3 -- {spelling} --time=5"));
        assert_eq!(jobs[0].option("--array"), Some("1-3%2"));
        assert!(!jobs[1].0.iter().any(|word| word.ends_with("%2")), "{spelling}");
        assert!(jobs.len() == 2 && jobs.iter().all(|job| job.option("--time") == Some("5")));
    }
    desk.fails("submit e.toml --shards 3 --print -- --array=1-2", 2, &["--array=%20"]);
}

#[test]
fn the_jobs_give_the_bytes_of_a_local_run() {
    let desk = Desk::with(&[("e.toml", SMALL)]);
    desk.run("e.toml --shard 2/3");
    let jobs = submit(&desk, "--shards 3 --out sharded");
    assert_eq!(jobs[0].indices(), [1, 3]);
    jobs[0].run(&desk, &[1, 3], PROGRAM);
    jobs[1].run(&desk, &[0], PROGRAM);
    desk.run("e.toml --out local --cache fresh");
    desk.assert_same("local", "sharded");
    let again = submit(&desk, "--shards 3 --out sharded");
    assert!(again.len() == 1 && again[0].option("--dependency").is_none());
}

#[test]
fn any_number_of_shards_fits_a_default_cluster() {
    let desk = Desk::with(&[("e.toml", &SMALL.replace("repeats = 2", "repeats = 700"))]);
    for shards in [1000, 1001, 2500, 9001, base::limits::SHARDS] {
        let mut arrays = submit(&desk, &format!("--shards {shards} -- --array=%20"));
        let report = arrays.pop().unwrap();
        let after = |count: usize| format!("afterany:{}", (1..=count).join(":"));
        assert_eq!(report.option("--dependency"), Some(&*after(arrays.len())));
        let mut run = Vec::new();
        for (earlier, array) in arrays.iter().enumerate() {
            assert!(array.indices().iter().all(|&index| index < 1001));
            assert!(array.option("--array").unwrap().ends_with("%20"));
            assert_eq!(array.option("--dependency"), (earlier > 0).then_some(&*after(earlier)));
            run.extend(array.run(&desk, &array.indices(), "shard").lines().map(str::to_owned));
        }
        assert!(arrays.iter().map(|array| array.indices().len()).sum::<usize>() < 10_000);
        let wanted = (1..=shards).map(|shard| format!("{shard}/{shards}"));
        assert!(run.into_iter().sorted().eq(wanted.sorted()), "{shards}");
    }
    let unthrottled = submit(&desk, "--shards 2000");
    assert_eq!(unthrottled[1].option("--dependency"), None);
}
