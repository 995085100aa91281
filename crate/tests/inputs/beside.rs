//! Files that are given beside a run.

use faultlens::run::Outcome::{Failed, Passed};
use faultlens::warning::WarningCode::*;

use crate::support::*;

#[test]
fn a_diff_marks_the_fault() {
    let faults = load_case(&[fixture("by-title.json"), fixture("fix.diff")]).faults;
    assert_eq!((faults.functions, faults.statements), ([2].into(), [2, 3].into()));
    let elsewhere = file("other.diff", text("fix.diff").replace("clock.js", "other.js"));
    assert_eq!(codes(&load(&[fixture("run.json"), elsewhere])), [UnmatchedFault]);
    assert_refused(&[fixture("fix.diff")], "incomplete", "no coverage yet");
}

#[test]
fn a_fix_to_top_level_code_that_has_no_row_among_the_functions_says_where_to_look() {
    let run = r#"{"format": "faultlens-run", "version": 1,
        "functions": [{"name": "tax", "file": "a.js", "line": 2, "endLine": 4}],
        "statements": [{"file": "a.js", "line": 1, "endLine": 1}],
        "tests": [{"name": "taxes", "outcome": "failed", "counts": [[0, 1]], "statementCounts": [[0, 1]]}]}"#;
    let fix = "--- a/a.js\n+++ b/a.js\n@@ -1 +1 @@\n-const RATE = 1;\n+const RATE = 2;\n";
    let case = load_case(&[file("run.json", run), file("fix.diff", fix)]);
    assert_eq!(case.faults.statements, [0].into());
    let warning = case.run.warnings.iter().find(|warning| warning.code == UnmatchedFault).unwrap();
    assert!(warning.message.contains("--level statement"), "{}", warning.message);
}

#[test]
fn a_table_overrules_a_run_and_a_report_does_not() {
    let reported = [fixture("run.json"), report("r", &[(TICKS, Failed), (PADS, Failed)])];
    assert_refused(&reported, "conflicting-inputs", "disagree about the outcome of 1 test");
    let set = load(&[fixture("run.json"), file("t", "test,outcome\nclock ticks,failed\n")]);
    assert_eq!((outcomes(&set), codes(&set)), (vec![Failed, Failed, Passed], vec![ConflictingOutcome]));
}

#[test]
fn a_row_that_names_one_test_exactly_leaves_its_look_alike_alone() {
    let files = [file("m", "test,f,outcome\nx < 1,1,passed\nx > 1,1,passed\n"), file("t", "x < 1,failed\n")];
    assert_eq!(outcomes(&load(&files)), [Failed, Passed]);
}

#[test]
fn the_source_nearest_the_top_is_taken_and_a_tie_is_not_guessed() {
    let source = |path: &str| file(path, text("clock.source") + path);
    let is_taken =
        |files: &[File], path: &str| load(files).sources["src/clock.js"] == text("clock.source") + path;
    let files =
        [fixture("run.json"), source("p/src/clock.js"), source("p/old/src/clock.js"), source("p/clock.js")];
    assert!(is_taken(&files, "p/src/clock.js"));
    assert!(reason(&files, "p/clock.js").contains("matches no"));
    assert!(is_taken(&[fixture("run.json"), source("clock.js")], "clock.js"));
    let tie = [fixture("run.json"), source("a/src/clock.js"), source("b/src/clock.js")];
    assert!(load(&tie).sources.is_empty() && reason(&tie, "a/src/clock.js").contains("only one"));
}

#[test]
fn junk_is_listed_without_being_read() {
    let corrupt = b"\x1f\x8b not a gzip";
    for path in
        ["p/node_modules/x/a.json", "p/.git/objects/1", "p/__MACOSX/run.json", "p/.DS_Store", "p/._run.json"]
    {
        let files = [file("p/run.json", text("run.json")), file(path, corrupt)];
        assert!(load(&files).warnings.is_empty() && !reason(&files, path).is_empty(), "{path}");
    }
    assert_eq!(load(&[file("node_modules/.cache/run.json", text("run.json"))]).tests.len(), 3);
}

#[test]
fn a_projects_other_files_do_no_harm() {
    let files = [
        fixture("run.json"),
        file("package.json", r#"{"name": "clock"}"#),
        file("tsconfig.json", "{ // comment\n}"),
        file("README.md", "| test | outcome |\n|---|---|\n| a | passed |\n"),
        file("test/report.js", format!("const report = {}", text("mocha.json"))),
        file("errors.log", ""),
    ];
    assert_eq!(load(&files), load(&files[..1]));
    assert_eq!(
        loaded(&files).inventory.files.iter().map(|finding| finding.count).sum::<usize>(),
        files.len()
    );
}
