//! A small recorded program, for the tests of the model and of what is built on it.

use serde_json::{Value, json};

use crate::case::{Analysis, Case, Change, Experiments, Span, Trial};
use crate::unpack::Input;

pub const FILE: &str = "src/price.js";

const SOURCE: &str = "\
const RATES = { bulk: 0.1 };
function rate(count) {
  const least = 10;
  return count > least ? RATES.bulk : 0;
}
function total(count) {
  const sum = count * 10;
  return sum - sum * rate(count);
}
function log(error) {
  console.error(error);
}
";

/// Test 0 fails after `total(10)`, and then logs. Tests 1 and 2 call `total` too, and test 3 nothing.
pub fn run_file() -> Value {
    let function = |name, line, end| json!({ "name": name, "file": FILE, "line": line, "column": 0, "endLine": end, "endColumn": 1 });
    let statement = |line, parent| json!({ "file": FILE, "line": line, "column": 2, "endLine": line, "endColumn": 40, "parent": parent });
    let arm = |kind| json!({ "file": FILE, "line": 4, "column": 9, "endLine": 4, "endColumn": 22, "parent": 0, "kind": kind });
    let passing = |name| {
        json!({ "name": name, "outcome": "passed", "counts": [[0, 1], [1, 1]], "branchCounts": [[0, 1]], "readCounts": [[0, 1]],
                "statementCounts": [[0, 1], [1, 1], [2, 1], [3, 1]] })
    };
    json!({
        "format": "faultlens-run", "version": 1, "sources": { FILE: SOURCE },
        "functions": [function("rate", 2, 5), function("total", 6, 9), function("log", 10, 12)],
        "statements": [statement(3, 0), statement(4, 0), statement(7, 1), statement(8, 1), statement(11, 2)],
        "branches": [arm("true"), arm("false")],
        "declarations": [{ "name": "RATES", "file": FILE, "line": 1, "column": 14, "endLine": 1, "endColumn": 27, "kind": "declaration" }],
        "tests": [
            { "name": "uses the rate at the least count", "outcome": "failed", "file": "test/shop.js", "line": 3,
              "error": { "message": "expected 100 to equal 90", "stack": "Error\n    at Context.<anonymous> (test/shop.js:5:3)" },
              "counts": [[0, 1], [1, 1], [2, 1]], "statementCounts": [[0, 1], [1, 1], [2, 1], [3, 1], [4, 1]], "branchCounts": [[1, 1]],
              "order": { "stretches": [{ "statements": [2, 3, 0, 1] }, { "statements": [4] }], "failedAfter": 1 } },
            passing("uses the rate above it"),
            passing("sums a big order"),
            { "name": "starts empty", "outcome": "passed", "counts": [] },
        ],
    })
}

pub fn case_of(run_file: &Value) -> Case {
    crate::import::load(vec![Input::from_bytes("run.json", run_file.to_string().as_bytes())]).unwrap()
}

pub fn analysis(edit: impl FnOnce(&mut Case)) -> Analysis {
    let mut case = case_of(&run_file());
    edit(&mut case);
    Analysis::new(case).unwrap()
}

/// One line of a file has replaced another.
pub fn change_of(file: &str, line: u32) -> Option<Change> {
    Change::parse(
        &format!("--- a/{file}\n+++ b/{file}\n@@ -{line} +{line} @@\n-a\n+b\n"),
        Some("main".into()),
    )
    .ok()
}

/// An alteration of one line, with which the failing test passes and so do the two that were checked.
pub fn trial(kind: &str, line: u32) -> Trial {
    let places = vec![Span::at(FILE, (line, 2))];
    let (kind, text) = (kind.into(), "With >= here".into());
    Trial { kind, places, text, tests: vec![0], passing: vec![0], checked: 2, ..Trial::default() }
}

pub fn experiments(trials: Vec<Trial>) -> Option<Experiments> {
    Some(Experiments { trials, ..Experiments::default() })
}
