use super::*;
use crate::case::Selection;
use crate::run::Outcome::{self, Failed, Passed, Skipped};
use crate::testing::run_of;

/// t0 and t1 run the same functions, at different counts. f0 and f1 always run together, and f4 and f5 never run.
const SUITE: [(Outcome, &[u64]); 5] = [
    (Passed, &[1, 1, 0, 0, 0, 0]),
    (Passed, &[3, 2, 0, 0, 0, 0]),
    (Passed, &[1, 1, 1, 0, 0, 0]),
    (Passed, &[0, 0, 1, 1, 0, 0]),
    (Skipped, &[1, 0, 0, 0, 1, 0]),
];

fn measured(tests: &[(Outcome, &[u64])]) -> Diagnosability {
    Diagnosability::of(&Analysis::new(run_of(tests)).unwrap(), Level::Function, 10).unwrap()
}

#[test]
fn ddu_equals_the_value_worked_by_hand() {
    // 9 of the 24 cells are covered: density is 1 - |1 - 2 × 9/24| = 3/4. One of the 6 pairs of tests is equal:
    // diversity is 5/6. The 6 functions have 4 distinct columns: uniqueness is 2/3. The product is 5/12.
    let found = measured(&SUITE);
    assert_eq!([found.density, found.diversity, found.uniqueness], [0.75, 5.0 / 6.0, 2.0 / 3.0]);
    assert!((found.ddu - 5.0 / 12.0).abs() < 1e-15);
    assert_eq!((found.tests, found.elements, found.distinct, found.unexecuted), (4, 6, 2, 2));
}

#[test]
fn outcomes_make_no_difference() {
    let mut red = SUITE;
    red[0].0 = Failed;
    assert_eq!(measured(&red), measured(&SUITE));
}

#[test]
fn the_largest_executed_groups_come_first() {
    let found = measured(&[(Passed, &[1, 0, 1, 0, 0, 0, 0, 0, 0]), (Passed, &[1, 1, 1, 1, 1, 0, 0, 0, 0])]);
    let ids = |group: &AmbiguityGroup| (group.tests, group.elements.iter().map(|it| it.id).collect_vec());
    assert_eq!(found.groups.iter().map(ids).collect_vec(), [(1, vec![1, 3, 4]), (2, vec![0, 2])]);
    assert!(found.to_text().contains("3 functions, run by 1 test\n  f1  src/f1.js:1\n"));
}

#[test]
fn excluded_files_are_left_out() {
    let mut analysis = Analysis::new(run_of(&SUITE)).unwrap();
    analysis.select(Selection { exclude: vec!["f[145].js".into()], ..Selection::default() }).unwrap();
    let found = Diagnosability::of(&analysis, Level::Function, 10).unwrap();
    assert_eq!((found.elements, found.uniqueness, found.group_count), (3, 1.0, 0));
}

#[test]
fn one_test_scores_zero_and_none_is_refused() {
    assert_eq!(measured(&SUITE[..1]).ddu, 0.0);
    assert!(Diagnosability::of(&Analysis::new(run_of(&SUITE[4..])).unwrap(), Level::Function, 10).is_err());
}
