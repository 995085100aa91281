//! Files that are added to a run one after another: those that correct it, and those that cannot belong to it.

use faultlens::import::Loaded;
use faultlens::run::Outcome::{Failed, Passed};
use faultlens::warning::WarningCode::*;
use itertools::Itertools;

use crate::support::*;

fn per_test() -> Vec<File> {
    let results = report("results.json", &[("adds", Passed), ("pays", Failed), ("ships", Passed)]);
    let tests = [("adds", [1, 0, 0]), ("pays", [1, 2, 0]), ("ships", [0, 0, 1])];
    tests.iter().map(|(name, counts)| covered(&format!("{name}.json"), counts)).chain([results]).collect()
}

#[track_caller]
fn assert_leaves_no_trace(files: Vec<File>, stranger: File, reason: &str) {
    let without = loaded_in_turn(&files).case.unwrap();
    for position in [0, files.len()] {
        let mut files = files.clone();
        files.insert(position, stranger.clone());
        let Loaded { case, inventory } = loaded_in_turn(&files);
        let mut case = case.unwrap();
        case.run.warnings.retain(|warning| !warning.message.contains(&stranger.0));
        assert_eq!(case, without, "{}", stranger.0);
        let [refused] = &inventory.refused[..] else { panic!("{}: {inventory:?}", stranger.0) };
        assert!(refused.path == stranger.0 && refused.reason.contains(reason), "{refused:?}");
    }
}

#[test]
fn a_whole_suites_coverage_is_refused_under_any_name() {
    for name in ["merged-coverage.json", "nightly.json", "old/tuesday.json"] {
        assert_leaves_no_trace(per_test(), covered(name, &[2, 2, 1]), "whole suite");
    }
    let two = [covered("unit.json", &[2, 2, 1]), covered("coverage-final (1).json", &[2, 1, 1])];
    assert_refused(&two, "whole-suite-coverage", "faultlens record");
}

#[test]
fn empty_results_and_another_suites_are_refused() {
    let other = report("other.json", &[("parses", Failed), ("prints", Passed), ("quits", Passed)]);
    for files in [per_test(), vec![fixture("run.json")]] {
        assert_leaves_no_trace(files.clone(), report("empty.json", &[]), "no test in them");
        assert_leaves_no_trace(files, other.clone(), "another suite");
    }
}

#[test]
fn a_diff_or_source_of_other_code_is_refused() {
    let run = vec![fixture("by-title.json"), fixture("mocha.json")];
    let other_source = file("other/src/clock.js", "export default 1;");
    assert_leaves_no_trace(run.clone(), other_source, "another project");
    let other_diff =
        file("other.diff", "--- a/src/clock.js\n+++ b/src/clock.js\n@@ -2,2 +2,2 @@\n-x\n+y\n z\n");
    assert_leaves_no_trace(run.clone(), other_diff.clone(), "other code");
    let with_source = [run, vec![file("src/clock.js", text("clock.source"))]].concat();
    assert_leaves_no_trace(with_source, other_diff, "other code");
}

#[test]
fn of_two_files_that_are_forced_together_the_later_wins_with_a_warning() {
    let corrected = report("rerun.json", &[("adds", Failed), ("pays", Passed), ("ships", Passed)]);
    let table = file("mine.csv", "test,outcome\nadds,failed\npays,passed\n");
    for later in [corrected, table] {
        let run = forced(&[per_test(), vec![later]].concat()).run;
        assert_eq!((outcomes(&run), codes(&run)), (vec![Failed, Passed, Passed], vec![ConflictingOutcome]));
    }
    let fixed = report("fixed.json", &[(TICKS, Passed), (PADS, Passed), (ZONES, Passed)]);
    let second_test = |files: &[File]| forced(files).run.tests[1].outcome;
    assert_eq!(second_test(&[fixture("run.json"), fixed.clone()]), Passed);
    assert_eq!(second_test(&[fixed, fixture("run.json")]), Failed);
}

#[test]
fn files_that_agree_give_one_case_in_any_order() {
    let source = file("src/clock.js", text("clock.source"));
    for files in
        [per_test(), vec![fixture("by-title.json"), fixture("mocha.json"), fixture("fix.diff"), source]]
    {
        for order in files.iter().cloned().permutations(files.len()) {
            assert_eq!(loaded_in_turn(&order).case.unwrap(), load_case(&files));
        }
    }
}

#[test]
fn a_saved_report_and_a_workbook_get_advice_that_fits() {
    let saved = file("report.html", r#"<!doctype html><script type="text/plain" id="run">H4sI</script>"#);
    assert_refused(&[saved], "nothing-usable", "open it in a browser");
    assert_refused(&[file("counts.xlsx", b"PK\x03\x04\x14\0\0\0")], "nothing-usable", "as CSV");
}
