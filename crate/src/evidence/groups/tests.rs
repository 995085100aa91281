use super::*;
use crate::case::{Experiments, Trial};
use crate::run::Outcome::{self, Failed, Passed};
use crate::run::{Run, Test, TestError};
use crate::testing::run_of;

/// Tests 0, 2 and 3 fail in one part of the code and test 1 in another; all run function 0.
fn two_causes() -> Run {
    run_of(&[
        (Failed, &[1, 1, 1, 0, 0]),
        (Failed, &[1, 0, 0, 1, 1]),
        (Failed, &[1, 1, 0, 0, 0]),
        (Failed, &[1, 1, 1, 0, 0]),
        (Passed, &[1, 0, 0, 0, 0]),
    ])
}

fn members(analysis: &Analysis) -> Vec<Vec<u32>> {
    of(analysis).iter().map(|group| group.tests.clone()).collect()
}

#[test]
fn choosing_a_group_narrows_the_failures_but_not_the_groups() {
    let mut analysis = Analysis::new(two_causes()).unwrap();
    select(&mut analysis, Selection { group: Some(2), ..Selection::default() }).unwrap();
    assert_eq!(analysis.roles().failing(), [1]);
    assert_eq!(members(&analysis), [&[0, 2, 3][..], &[1]]);

    let error = select(&mut analysis, Selection { group: Some(3), ..Selection::default() }).unwrap_err();
    assert_eq!(error, SelectError::UnknownGroup { group: 3, count: 2 });
    assert_eq!(analysis.roles().failing(), [1]);
}

#[test]
fn setting_tests_aside_neither_splits_nor_renumbers_the_groups() {
    let mut analysis = Analysis::new(two_causes()).unwrap();
    select(&mut analysis, Selection { group: Some(1), ..Selection::default() }).unwrap();
    select(&mut analysis, Selection { group: Some(1), set_aside: vec![0, 2], ..Selection::default() })
        .unwrap();
    assert_eq!((analysis.roles().failing(), analysis.selection().group), (&[3][..], Some(1)));
    assert_eq!(members(&analysis), [[3], [1]]);
    assert_eq!(open(analysis.into_case()).unwrap().roles().failing(), [3]);
}

#[test]
fn a_run_saved_with_a_group_that_is_gone_still_opens() {
    let selection = Selection { group: Some(9), ..Selection::default() };
    let analysis = open(Case { selection, ..two_causes().into() }).unwrap();
    assert_eq!(
        (analysis.roles().failing().len(), analysis.warnings()[0].code),
        (4, WarningCode::UnmatchedPattern)
    );
}

#[test]
fn groups_are_named_by_titles_and_errors_which_alone_join_nothing() {
    let mut run = two_causes();
    for (test, title) in
        run.tests.iter_mut().zip(["Cart > adds", "Cart > pays", "Cart > sums", "Cart > empties"])
    {
        test.name = title.into();
        test.error =
            Some(Box::new(TestError { message: "total is NaN\nat length".into(), ..TestError::default() }));
    }
    let analysis = Analysis::new(run).unwrap();
    let names: Vec<_> = of(&analysis).iter().map(|group| group.name.clone()).collect();
    assert_eq!(names, ["Cart: total is NaN", "Cart > pays"]);
}

#[test]
fn thousands_of_failures_are_all_grouped_even_a_rare_kind() {
    let kinds: [&[u64]; 3] = [&[1, 1, 0, 0], &[1, 0, 1, 0], &[1, 0, 0, 1]];
    let tests: Vec<(Outcome, _)> =
        (0..3001).map(|test| (Failed, kinds[if test == 7 { 2 } else { test % 2 }])).collect();
    let analysis = Analysis::new(run_of(&tests)).unwrap();
    assert_eq!(members(&analysis).iter().map(|tests| tests.len()).collect::<Vec<_>>(), [1501, 1499, 1]);
}

/// Two failures that have little in common but function 0, which this many passing tests run too.
fn joined_by_one_function(passing: usize) -> Run {
    let rows: [&[u64]; 3] = [&[1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0], &[1, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1], &[1]];
    let mut tests = vec![(Failed, rows[0]), (Failed, rows[1])];
    tests.extend([(Passed, &[][..])].repeat(50));
    tests.extend([(Passed, rows[2])].repeat(passing));
    run_of(&tests)
}

#[test]
fn unlike_failures_are_one_group_if_one_place_explains_both() {
    assert_eq!(members(&Analysis::new(joined_by_one_function(0)).unwrap()), [[0, 1]]);
    assert_eq!(members(&Analysis::new(joined_by_one_function(5)).unwrap()), [[0], [1]]);
}

#[test]
fn an_undo_joins_the_tests_that_it_mends_and_sets_the_others_apart() {
    let after = |trial: Trial| {
        let experiments = Some(Experiments { trials: vec![trial], ..Experiments::default() });
        members(&Analysis::new(Case { experiments, ..two_causes().into() }).unwrap())
    };
    let undo = Trial { kind: "undo".into(), minimal: true, tests: vec![0, 1, 2], ..Trial::default() };
    assert_eq!(after(Trial { passing: vec![0, 1], ..undo.clone() }), [&[0, 1, 3][..], &[2]]);
    assert_eq!(after(Trial { passing: vec![0, 1], broken: 1, ..undo.clone() }), [&[0, 2, 3][..], &[1]]);
    let edit = Trial { kind: "negate".into(), minimal: false, patch: Some(String::new()), ..undo };
    assert_eq!(after(Trial { passing: vec![0], ..edit }), [&[0, 2, 3][..], &[1]]);
}

#[test]
fn names_tell_groups_apart_and_are_never_a_matcher() {
    let tests = ["a.js", "a.js", "b.js", "b.js"].map(|file| Test {
        file: Some(file.into()),
        error: Some(Box::new(TestError {
            message: "expect(received).toThrow(expected)".into(),
            ..TestError::default()
        })),
        ..Test::new("pays", Failed)
    });
    assert_eq!(name::names_of(&tests, &[vec![0, 1]]), ["pays …"]);
    assert_eq!(
        name::names_of(&tests, &[vec![0, 1], vec![2, 3]]),
        ["pays and 1 more in a.js", "pays and 1 more in b.js"]
    );
    assert_eq!(name::names_of(&tests, &[vec![0], vec![1]]), ["pays (1)", "pays (2)"]);
}
