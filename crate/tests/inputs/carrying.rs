//! A run of some tests, completed with the other tests of an earlier run.

use faultlens::case::Case;
use faultlens::import::carry_over;
use faultlens::run::LayerKind::{Functions, Statements};
use faultlens::run::Outcome::{Failed, Passed};
use serde_json::{Value, json};

use crate::support::*;

/// Each line of each file is a function with one statement. A test is its file, title, outcome and what it calls.
fn recorded(files: &[(&str, &[&str])], tests: &[(&str, &str, &str, &[usize])]) -> Case {
    let (mut functions, mut statements, mut sources) = (Vec::new(), Vec::new(), json!({}));
    for (file, lines) in files {
        sources[file] = lines.join("\n").into();
        for (line, text) in (1..).zip(*lines) {
            let name = if text.starts_with("on(") { "(anonymous)" } else { text };
            statements.push(json!({"file": file, "line": line, "column": 4, "parent": functions.len()}));
            functions.push(json!({"name": name, "file": file, "line": line, "column": 0}));
        }
    }
    let test = |(file, name, outcome, called): &(&str, &str, &str, &[usize])| {
        let counts: Value = called.iter().map(|id| json!([id, 1])).collect();
        json!({"file": file, "name": name, "outcome": outcome, "counts": counts, "statementCounts": counts,
               "stacks": [called]})
    };
    let run = json!({
        "format": "faultlens-run", "version": 1, "functions": functions, "statements": statements,
        "sources": sources, "tests": tests.iter().map(test).collect::<Value>(),
        "shared": [{"name": "loading", "counts": [[functions.len() - 1, 1]]}],
    });
    load_case(&[file("run.json", run.to_string())])
}

#[test]
fn carried_coverage_follows_code_that_moved_and_keeps_files_that_were_not_loaded() {
    let earlier = recorded(
        &[("b.js", &["other"]), ("a.js", &["add", "on(x)", "on(y)"])],
        &[("t.js", "listens", "passed", &[3, 0]), ("t.js", "adds", "failed", &[1])],
    );
    let fresh = recorded(
        &[("a.js", &["on(new)", "add", "on(x)", "on(y)"])],
        &[("t.js", "listens", "skipped", &[]), ("t.js", "adds", "passed", &[1])],
    );
    let run = carry_over(fresh, &earlier.run, &[]).run;
    assert_eq!(tests(&run), [("listens", Passed), ("adds", Passed)]);
    assert_eq!([run.tests[0].carried, run.tests[1].carried], [true, false]);
    assert_eq!((names(&run)[4], counts(&run)), ("other", vec![vec![0, 0, 0, 1, 1], vec![0, 1, 0, 0, 0]]));
    assert_eq!(run.layers[Statements].matrix.tests, run.layers[Functions].matrix.tests);
    assert_eq!(run.layers[Statements].elements[4].parent, Some(4));
    let stacks = run.stacks.as_ref().unwrap();
    assert_eq!(stacks.frames(stacks.of_test(&run.tests, 0)[0]).collect::<Vec<_>>(), [4, 3]);
    assert_eq!((run.shared_names.len(), run.layers[Functions].matrix.shared[0].count(3)), (1, 1));
    assert!(run.sources["a.js"].starts_with("on(new)") && run.sources["b.js"] == "other");
}

#[test]
fn a_replaced_file_keeps_its_place_and_none_of_its_old_tests() {
    let code: &[(&str, &[&str])] = &[("a.js", &["add"])];
    let passing = |file, name| (file, name, "passed", &[0][..]);
    let earlier =
        recorded(code, &[passing("1.js", "old"), passing("2.js", "stays"), passing("3.js", "deleted")]);
    let fresh = recorded(code, &[passing("4.js", "new file"), ("1.js", "renamed", "failed", &[0])]);
    let run = carry_over(fresh, &earlier.run, &["1.js", "3.js", "4.js"].map(String::from)).run;
    assert_eq!(tests(&run), [("renamed", Failed), ("stays", Passed), ("new file", Passed)]);
}
