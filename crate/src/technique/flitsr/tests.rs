use itertools::Itertools;

use crate::case::Analysis;
use crate::ranking::{RankOptions, explain, rank};
use crate::run::Outcome::{self, Failed, Passed};
use crate::technique::Working;
use crate::testing::run_of;

fn options(technique: &str) -> RankOptions {
    RankOptions { technique: Some(technique.into()), ..RankOptions::default() }
}

fn analysis_of(tests: &[(Outcome, &[u64])]) -> Analysis {
    Analysis::new(run_of(tests)).unwrap()
}

/// Each function's rank, by id.
fn ranks(analysis: &Analysis, technique: &str) -> Vec<f64> {
    let ranking = rank(analysis, &options(technique)).unwrap();
    ranking.rows.iter().sorted_by_key(|row| row.id).map(|row| row.rank).collect()
}

/// f0 and its helper f1 make three tests fail. f2 makes one fail, and passing tests run it too.
fn two_faults() -> Analysis {
    analysis_of(&[
        (Failed, &[1, 1, 0, 0]),
        (Failed, &[1, 1, 0, 0]),
        (Failed, &[1, 0, 0, 0]),
        (Failed, &[0, 0, 1, 0]),
        (Passed, &[0, 0, 1, 1]),
        (Passed, &[0, 0, 1, 0]),
    ])
}

#[test]
fn a_second_fault_rises_above_the_first_ones_helper() {
    assert_eq!(ranks(&two_faults(), "ochiai"), [1.0, 2.0, 3.0, 4.0]);
    // Both members are pinned down, so the later pick comes first.
    assert_eq!(ranks(&two_faults(), "flitsr:ochiai"), [2.0, 3.0, 1.0, 4.0]);
}

#[test]
fn a_pick_is_dropped_when_later_ones_explain_its_tests() {
    let analysis = analysis_of(&[
        (Failed, &[1, 1, 0]),
        (Failed, &[1, 1, 0]),
        (Failed, &[1, 0, 1]),
        (Failed, &[1, 0, 1]),
        (Failed, &[0, 1, 0]),
        (Failed, &[0, 0, 1]),
    ]);
    assert_eq!(ranks(&analysis, "flitsr:ochiai"), [3.0, 2.0, 1.0]);
    let explanation = explain(&analysis, &options("flitsr:ochiai"), 0).unwrap();
    let Working::Flitsr { round: None, steps, .. } = explanation.working else { panic!("f0 is in no basis") };
    let steps = steps.iter().map(|step| (step.element, step.hits.ef, step.hits.nf, step.kept, step.is_own));
    assert_eq!(steps.collect_vec(), [(0, 4, 2, false, true), (1, 1, 1, true, false), (2, 1, 0, true, false)]);
}

#[test]
fn the_starred_form_ranks_a_second_basis_above_the_rest() {
    // f0 explains everything. Without it, f1 and f3 do, while f2 only repeats f1.
    let analysis = analysis_of(&[
        (Failed, &[1, 1, 1, 0]),
        (Failed, &[1, 1, 1, 0]),
        (Failed, &[1, 0, 0, 1]),
        (Passed, &[0, 0, 1, 1]),
    ]);
    assert_eq!(ranks(&analysis, "flitsr:ochiai"), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(ranks(&analysis, "flitsr-star:ochiai"), [1.0, 3.0, 4.0, 2.0]);
    let summary = explain(&analysis, &options("flitsr-star:ochiai"), 3).unwrap().summary;
    assert!(summary.ends_with("picked in round 2 to explain 1 failure."), "{summary}");
}

#[test]
fn functions_that_the_same_tests_run_tie_and_an_empty_failure_is_passed_over() {
    let analysis = analysis_of(&[(Failed, &[1, 1, 1]), (Failed, &[0, 0, 0]), (Passed, &[0, 0, 1])]);
    for technique in ["flitsr:dstar", "flitsr-star:overlap", "FLITSR:ef-ep"] {
        assert_eq!(ranks(&analysis, technique), [1.5, 1.5, 3.0], "{technique}");
    }
}

#[cfg(not(target_arch = "wasm32"))]
proptest::proptest! {
    #![proptest_config(crate::testing::seeded(128))]

    #[test]
    fn the_basis_explains_every_failure_and_the_rest_keep_their_order(
        rows in proptest::collection::vec((proptest::bool::ANY, proptest::collection::vec(0..2_u64, 8)), 1..14),
    ) {
        let always = (Failed, &[1_u64][..]);
        let tests = rows.iter().map(|(failed, row)| (if *failed { Failed } else { Passed }, &row[..]));
        let tests = tests.chain([always]).collect_vec();
        let analysis = analysis_of(&tests);
        let is_in_basis = |&id: &usize| {
            let working = explain(&analysis, &options("flitsr:op2"), id as u32).unwrap().working;
            matches!(working, Working::Flitsr { round: Some(1), .. })
        };
        let (basis, rest): (Vec<_>, Vec<_>) = (0..8).partition(is_in_basis);
        for (_, row) in tests.iter().filter(|(outcome, row)| *outcome == Failed && row.contains(&1)) {
            assert!(basis.iter().any(|&id| row.get(id) == Some(&1)));
        }
        let (plain, lifted) = (ranks(&analysis, "op2"), ranks(&analysis, "flitsr:op2"));
        for (&a, &b) in rest.iter().cartesian_product(&rest) {
            assert_eq!(plain[a] < plain[b], lifted[a] < lifted[b]);
            assert!(basis.iter().all(|&member| lifted[member] < lifted[a]));
        }
    }
}
