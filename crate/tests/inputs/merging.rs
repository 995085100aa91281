use faultlens::case::Case;
use faultlens::run::LayerKind::{Functions, Statements};
use faultlens::run::Run;
use faultlens::warning::WarningCode::*;
use serde_json::{Value, json};

use crate::support::*;

/// A run of one test, in whose only stack the first function calls the second.
fn shard(test: &str, [outer, inner]: [(&str, u32); 2]) -> Value {
    let function = |(name, line)| json!({"name": name, "file": "a.js", "line": line, "column": 0});
    json!({
        "format": "faultlens-run", "version": 1,
        "functions": [function(outer), function(inner)],
        "statements": [{"file": "a.js", "line": inner.1, "column": 4, "parent": 1}],
        "shared": [{"name": format!("before {test}"), "counts": [[1, 9]]}],
        "tests": [{"name": test, "outcome": "failed", "shared": [0], "counts": [[0, 1], [1, 2]],
                   "statementCounts": [[0, 2]], "stacks": [[0, 1]], "calls": [[-1, 0, 1]]}],
        "sources": {"a.js": "code"}, "baseline": [test], "faults": [1],
        "selection": {"setAside": [0], "clearedFunctions": [0]},
    })
}

fn shards() -> [Value; 2] {
    [shard("one", [("f", 1), ("g", 2)]), shard("two", [("g", 2), ("f", 1)])]
}

fn merged(shards: [Value; 2]) -> Run {
    forced(&[file("1.json", shards[0].to_string()), file("2.json", shards[1].to_string())]).run
}

#[test]
fn shards_merge_with_all_that_they_hold() {
    let [one, two] = shards().map(|shard| shard.to_string());
    let Case { run, baseline, faults, selection, .. } =
        load_case(&[file("1.json", one), file("2.json", two)]);
    assert_eq!(
        (names(&run), counts(&run), codes(&run)),
        (vec!["f", "g"], vec![vec![1, 2], vec![2, 1]], vec![])
    );
    assert_eq!((&run.tests[1].shared[..], run.layers[Functions].matrix.shared[1].count(0)), (&[1][..], 9));
    assert_eq!(
        (run.layers[Statements].elements[1].parent, run.layers[Statements].matrix.tests[1].count(1)),
        (Some(0), 2)
    );

    let (stacks, calls) = (run.stacks.as_ref().unwrap(), run.call_sets.as_ref().unwrap());
    assert_eq!(stacks.frames(stacks.of_test(&run.tests, 1)[0]).collect::<Vec<_>>(), [0, 1]);
    let call = calls.of_test(&run.tests, 1)[0];
    assert_eq!((call.caller, &calls.callee_sets[call.callees as usize][..]), (1, &[0][..]));

    assert_eq!(
        (baseline.unwrap().titles, faults.functions),
        (vec!["one".into(), "two".into()], [0, 1].into())
    );
    assert_eq!((selection.set_aside, selection.cleared_functions), (vec![0, 1], vec![0, 1]));
    assert_eq!(run.sources["a.js"], "code");
}

#[test]
fn what_only_one_shard_has_is_left_out_with_a_warning() {
    let mut shards = shards();
    shards[1]["tests"][0]["stacks"] = Value::Null;
    let run = merged(shards);
    assert_eq!(
        (run.stacks.is_some(), run.call_sets.is_some(), codes(&run)),
        (false, true, vec![PartialMerge])
    );
}

#[test]
fn shards_of_different_code_are_pointed_out() {
    let [first, mut edited] = shards();
    edited["sources"]["a.js"] = json!("other code");
    assert_eq!(codes(&merged([first.clone(), edited])), [MapsDisagree]);
    assert_eq!(codes(&merged([first, shard("two", [("f", 1), ("g", 3)])])), [MapsDisagree]);
}

#[test]
fn a_copy_is_not_counted_twice() {
    let files = [fixture("run.json"), file("copy.json", text("run.json"))];
    assert_eq!(load(&files).tests.len(), 3);
    assert!(reason(&files, "run.json").contains("the same"));
}

#[test]
fn neither_threads_nor_order_change_the_run() {
    let files =
        [fixture("by-title.json"), fixture("mocha.json"), covered("c/a.json", &[1]), fixture("fix.diff")];
    let mut first = loader(&[]).unwrap();
    for file in files.iter().rev() {
        first.merge(&loader(std::slice::from_ref(file)).unwrap().take().unwrap()).unwrap();
    }
    assert_eq!(first.finish().case.map(|case| case.run).unwrap(), load(&files));
}

#[test]
fn a_test_in_two_shards_is_one_test_and_its_later_outcome_counts() {
    let mut shards = [0, 1].map(|_| shard("one", [("f", 1), ("g", 2)]));
    shards[0]["tests"][0]["counts"] = json!([[0, 5]]);
    let run = merged(shards.clone());
    assert_eq!((counts(&run), codes(&run)), (vec![vec![5, 0]], vec![RepeatedTests]));
    shards[0]["tests"][0]["outcome"] = json!("passed");
    let run = merged(shards);
    assert_eq!((counts(&run), codes(&run)), (vec![vec![1, 2]], vec![ConflictingOutcome]));
}
