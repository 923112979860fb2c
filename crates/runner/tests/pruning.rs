//! Pruning frees the cells of other experiments, and only those.

mod common;

use common::{Desk, SMALL};

fn cache_bytes(desk: &Desk) -> usize {
    desk.files("results/.cache/v1").values().map(Vec::len).sum()
}

#[test]
fn only_the_named_experiments_cells_stay() {
    let other = format!("seed = 2{}", SMALL.replace("\"wine\"", "\"zoo\""));
    let desk = Desk::with(&[("a.toml", SMALL), ("b.toml", &other)]);
    desk.run("a.toml --out whole");
    let own_bytes = cache_bytes(&desk);
    desk.run("b.toml --shard 1/1");
    let before = desk.files("results/.cache");
    let said = desk.run("prune a.toml --dry-run").stdout;
    assert!(said.contains("Would remove 32 cells") && said.contains("keeping 32"), "{said}");
    desk.fails("prune a.toml absent.toml", 2, &["absent.toml"]);
    assert!(desk.files("results/.cache") == before);

    let cache = desk.path("results/.cache");
    let everything = records::Cache::prune(&cache, &Default::default(), true).unwrap();
    assert_eq!(everything.freed_bytes as usize, cache_bytes(&desk));

    desk.write("results/.cache/v1/mine/notes.log", "mine");
    desk.run("prune a.toml");
    assert_eq!(cache_bytes(&desk), own_bytes + "mine".len());
    assert_eq!(desk.missing_cells("b.toml"), 32);
    desk.run("a.toml --collect --out pruned");
    desk.assert_same("whole", "pruned");
}

#[test]
fn flags_count_whether_given_or_recorded() {
    let desk = Desk::with(&[("a.toml", SMALL)]);
    desk.run("a.toml --budget 1");
    desk.run("a.toml --repeats 3 --shard 1/1");
    desk.fails("prune a.toml --budget-for kn=1", 2, &["did you mean `knn`"]);
    desk.run("prune a.toml --repeats 3");
    assert_eq!(desk.missing_cells("a.toml --repeats 3"), 0);
    desk.run("prune a.toml");
    assert_eq!(desk.missing_cells("a.toml --repeats 3"), 16);
    assert_eq!(desk.missing_cells("a.toml --budget 1"), 0);
}

#[test]
fn a_cache_that_is_in_use_is_not_pruned() {
    let desk = Desk::with(&[("a.toml", SMALL), ("b.toml", &format!("seed = 2{SMALL}"))]);
    desk.run("b.toml --shard 1/1");
    let in_use = records::Cache::open(&desk.path("results/.cache"), []).unwrap();
    desk.fails("prune a.toml", 1, &["a run is using it"]);
    assert_eq!(desk.missing_cells("b.toml"), 0);
    drop(in_use);
    desk.run("prune a.toml");
    assert_eq!(cache_bytes(&desk), 0);
}
