use super::*;
use crate::run::LayerKind::{Functions, Statements};
use crate::run::Level;
use crate::run::Outcome::{Failed, Passed, Skipped, Unknown};
use crate::testing::run_of;
use crate::warning::WarningCode;

fn analysis(baseline: &[&str], selection: Selection) -> Analysis {
    let run =
        run_of(&[(Failed, &[1, 2]), (Failed, &[0, 3]), (Passed, &[4, 0]), (Skipped, &[]), (Unknown, &[1])]);
    Analysis::new(Case {
        baseline: Some(Baseline::of_titles(baseline.iter().copied())),
        selection,
        ..run.into()
    })
    .unwrap()
}

fn codes(analysis: &Analysis) -> Vec<WarningCode> {
    analysis.warnings().iter().map(|warning| warning.code).collect()
}

#[test]
fn old_failures_are_set_aside_reversibly() {
    let mut analysis = analysis(&["t1"], Selection::default());
    assert_eq!(analysis.roles().totals(), TestTotals { passed: 1, failed: 1, set_aside: 3 });
    assert_eq!(codes(&analysis), [WarningCode::AlreadyFailing]);
    for selection in [
        Selection { ignore_baseline: true, ..Selection::default() },
        Selection { restored: vec![1], ..Selection::default() },
    ] {
        analysis.select(selection).unwrap();
        assert_eq!(analysis.roles().failing(), [0, 1]);
        assert_eq!(codes(&analysis), []);
    }
}

#[test]
fn a_baseline_matches_however_its_reporter_joins_titles() {
    let mut run = run_of(&[(Failed, &[1]), (Failed, &[1])]);
    run.tests[0].name = "Cart adds".into();
    let baseline = Some(Baseline::of_titles(["Cart > adds"]));
    assert_eq!(Analysis::new(Case { baseline, ..run.into() }).unwrap().roles().failing(), [1]);
}

#[test]
fn a_failure_in_the_wake_of_another_is_set_aside_unless_it_is_the_only_one() {
    let mut run = run_of(&[(Failed, &[1]), (Failed, &[1])]);
    run.tests[0].secondary = true;
    assert_eq!(Analysis::new(run.clone()).unwrap().roles().all(), [Role::Secondary, Role::Failing]);
    run.tests[1].outcome = Passed;
    assert_eq!(Analysis::new(run).unwrap().roles().failing(), [0]);
}

#[test]
fn choices_hold_by_key_in_a_run_with_more_tests_and_code() {
    let selection = Selection { set_aside: vec![1], cleared_functions: vec![1], ..Selection::default() };
    let choices = analysis(&[], selection).choices();
    let mut run = run_of(&[(Failed, &[1, 1, 1]), (Passed, &[]), (Failed, &[]), (Failed, &[])]);
    run.tests.reverse();
    run.layers[Functions].elements.rotate_right(1);
    let selection = Analysis::new(run).unwrap().selection_for(&choices);
    assert_eq!((selection.set_aside, selection.cleared_functions), (vec![2], vec![2]));
}

#[test]
fn excluding_a_file_that_has_no_functions_is_no_mistake() {
    let mut run = run_of(&[(Failed, &[1])]);
    run.sources.insert("src/data.js".into(), "export default 1;".into());
    let selection = Selection { exclude: vec!["data.js".into()], ..Selection::default() };
    assert_eq!(codes(&Analysis::new(Case { selection, ..run.into() }).unwrap()), []);
}

#[test]
fn sums_follow_the_selection() {
    let mut analysis = analysis(&[], Selection::default());
    for (set_aside, expected) in [(vec![], (1, 1)), (vec![0], (0, 1)), (vec![2], (1, 0))] {
        analysis.select(Selection { set_aside, ..Selection::default() }).unwrap();
        let spectrum = analysis.coverage(Level::Function, Weights::Calls).unwrap().spectrum();
        assert_eq!((spectrum.failing[0].tests, spectrum.passing[0].tests), expected);
    }
}

#[test]
fn the_baseline_never_leaves_no_failure() {
    let analysis = analysis(&["t0", "t1"], Selection::default());
    assert_eq!(analysis.roles().failing(), [0, 1]);
    assert_eq!(codes(&analysis), [WarningCode::NoNewFailure]);
}

#[test]
fn patterns_and_overrides_choose_tests() {
    let selection = Selection {
        failing: vec!["t[14]".into()],
        exclude_tests: vec!["t2".into(), "absent".into()],
        outcomes: vec![OutcomeOverride { test: 4, outcome: Failed }],
        ..Selection::default()
    };
    let analysis = analysis(&[], selection);
    let expected = [Role::OtherFailure, Role::Failing, Role::Excluded, Role::Skipped, Role::Failing];
    assert_eq!(analysis.roles().all(), expected);
    assert_eq!(codes(&analysis), [WarningCode::UnmatchedPattern]);
}

#[test]
fn a_bad_selection_leaves_the_old_one() {
    let mut analysis = analysis(&[], Selection { focus: vec![1], ..Selection::default() });
    let error = analysis.select(Selection { set_aside: vec![5], ..Selection::default() }).unwrap_err();
    assert_eq!(error.to_string(), "There is no test 5: this run has 5 tests.");
    assert_eq!(analysis.roles().failing(), [1]);
}

#[test]
fn excluded_paths_leave_rows_and_cleared_functions_only_the_suspects() {
    let excluded = analysis(&[], Selection { exclude: vec!["f1.js".into()], ..Selection::default() });
    let coverage = excluded.coverage(Level::Function, Weights::Calls).unwrap();
    assert_eq!((coverage.included().collect(), coverage.row(0).total()), (vec![0], 1));

    let cleared = analysis(&[], Selection { cleared_functions: vec![1], ..Selection::default() });
    let coverage = cleared.coverage(Level::Function, Weights::Calls).unwrap();
    assert_eq!((coverage.suspects().collect(), coverage.row(0).total()), (vec![0], 3));
}

#[test]
fn a_file_sums_its_functions_and_shared_rows_count_for_their_tests() {
    let mut run = run_of(&[(Failed, &[1, 2]), (Passed, &[1, 0])]);
    run.layers[Functions].elements[1].file = run.layers[Functions].elements[0].file.clone();
    run.layers[Functions].matrix.shared.push([(1, 10)].into_iter().collect());
    run.tests[0].shared.push(0);
    let analysis = Analysis::new(run).unwrap();
    let spectrum = analysis.coverage(Level::File, Weights::Calls).unwrap().spectrum();
    assert_eq!(spectrum.failing, [Tally { tests: 1, count: 13.0, total: 13.0, fingerprint: fingerprint(0) }]);
    assert_eq!(spectrum.passing, [Tally { tests: 1, count: 1.0, total: 1.0, fingerprint: fingerprint(1) }]);
}

#[test]
fn having_nothing_to_rank_names_the_cause() {
    let cause = |outcome, counts: &[u64]| {
        let analysis = Analysis::new(run_of(&[(outcome, counts)])).unwrap();
        <&str>::from(analysis.require_failure(&analysis.layer(Functions)).unwrap_err())
    };
    assert_eq!(cause(Passed, &[1]), "no-failing-test");
    assert_eq!(cause(Unknown, &[1]), "no-outcomes");
    assert_eq!(cause(Failed, &[0]), "no-failing-coverage");
}

#[test]
fn coverage_of_lines_alone_points_to_the_statement_level() {
    let mut run = run_of(&[(Failed, &[])]);
    run.layers[Statements] = run_of(&[(Failed, &[1])]).layers[Functions].clone();
    let analysis = Analysis::new(run).unwrap();
    let error = analysis.require_failure(&analysis.layer(Functions)).unwrap_err();
    assert!(error.to_string().contains("--level statement"), "{error}");
}
