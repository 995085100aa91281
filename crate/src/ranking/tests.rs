use itertools::Itertools;

use super::*;
use crate::case::Selection;
use crate::case::Weights;
use crate::refusal::Refusal;
use crate::run::Level;
use crate::run::Outcome::{Failed, Passed};
use crate::run::{CallSet, CallSets, Run};
use crate::technique::Working;
use crate::testing::run_of;
use crate::warning::WarningCode;

pub fn using(technique: &str) -> RankOptions {
    RankOptions { technique: Some(technique.into()), ..RankOptions::default() }
}

/// Table 1 of the thesis; function 2 is its c.
fn thesis() -> Analysis {
    let rows: [&[u64]; 6] =
        [&[2, 0, 2, 1], &[0, 3, 1, 2], &[2, 2, 0, 0], &[2, 0, 2, 0], &[3, 2, 0, 1], &[0, 1, 2, 0]];
    let outcomes = [Passed, Passed, Passed, Failed, Failed, Failed];
    Analysis::new(run_of(&outcomes.into_iter().zip(rows).collect_vec())).unwrap()
}

fn ranks(analysis: &Analysis, options: &RankOptions) -> Vec<(ElementId, f64)> {
    rank(analysis, options).unwrap().rows.iter().map(|entry| (entry.id, entry.rank)).collect()
}

/// In each test, function 0 calls the given sets of functions, each on another receiver.
fn with_calls(mut run: Run, tests: &[&[Vec<ElementId>]]) -> Analysis {
    let mut calls = CallSets::default();
    for sets in tests {
        let first = calls.callee_sets.len() as u32;
        calls.callee_sets.extend_from_slice(sets);
        calls
            .sets
            .tests
            .push((first..).take(sets.len()).map(|callees| CallSet { caller: 0, callees }).collect());
    }
    run.call_sets = Some(calls);
    Analysis::new(run).unwrap()
}

#[test]
fn ties_share_their_mean_position_unless_calls_split_them() {
    assert_eq!(ranks(&thesis(), &using("ochiai")), [(0, 2.0), (1, 2.0), (2, 2.0), (3, 4.0)]);
    let split = RankOptions { tie_break: TieBreak::Calls, ..using("ochiai") };
    assert_eq!(ranks(&thesis(), &split), [(0, 1.0), (2, 2.0), (1, 3.0), (3, 4.0)]);
}

#[test]
fn scores_tie_to_twelve_digits_and_at_infinity() {
    let first_rank = |formula| ranks(&thesis(), &using(formula))[0].1;
    assert_eq!(["1 + ef / 10^13", "1 + ef / 10^10", "-log(0 * ef)"].map(first_rank), [2.5, 2.0, 2.5]);
}

#[test]
fn a_cleared_function_leaves_the_ranking_and_can_still_be_explained() {
    let mut analysis = thesis();
    analysis.select(Selection { cleared_functions: vec![0], ..Selection::default() }).unwrap();
    assert_eq!(ranks(&analysis, &using("ochiai")), [(1, 1.5), (2, 1.5), (3, 3.0)]);
    assert_eq!(explain(&analysis, &using("ochiai"), 0).unwrap().rank, None);
}

#[test]
fn a_formula_is_explained_with_its_numbers_and_tests() {
    let shown = |technique| match explain(&thesis(), &using(technique), 2).unwrap().working {
        Working::Formula { definition, filled, .. } => format!("{definition} = {filled}"),
        other => panic!("{other:?}"),
    };
    assert_eq!(shown("ochiai:all"), "ef* / sqrt((ef* + nf*) · (ef* + ep*)) = 4 / sqrt((4 + 3) * (4 + 3))");
    assert_eq!(shown("barinel:ef-num"), "ef* / (ef + ep) = 4 / (2 + 2)");
    let explanation = explain(&thesis(), &using("ochiai:ef"), 2).unwrap();
    assert_eq!(
        explanation.summary,
        "Run by 2 of 3 failing tests and 2 of 3 passing; executed 4 times in failing tests."
    );
    assert_eq!(explanation.passing, [TestCount { test: 0, count: 2.0 }, TestCount { test: 1, count: 1.0 }]);
}

#[test]
fn graph_steps_lead_from_the_edges_to_the_score() {
    let explanation = explain(&thesis(), &using("wenfl"), 2).unwrap();
    let Working::Graph { steps } = explanation.working else { panic!() };
    let weights = |step: usize| steps[step].edges.iter().map(|edge| (edge.test, edge.weight)).collect_vec();
    assert_eq!((weights(0), weights(1)), (vec![(3, 4.0), (5, 4.0)], vec![(3, 1.0), (5, 1.0)]));
    let values = steps.iter().map(|step| step.value).collect_vec();
    let nfl = 2.0 * (4.0 / 13.0);
    assert_eq!(values, [None, None, Some(2.0), Some(nfl), Some(1.0), Some(0.25), Some(explanation.score)]);
}

#[test]
fn sequences_are_what_receivers_have_in_common() {
    let run = run_of(&[(Failed, &[1; 5]), (Passed, &[1; 5])]);
    let analysis = with_calls(run, &[&[vec![1, 2, 3], vec![1, 2, 4]], &[vec![1, 2, 3], vec![1]]]);
    let explanation = explain(&analysis, &using("sequences:jaccard"), 0).unwrap();
    let Working::Sequences { sequences, .. } = explanation.working else { panic!() };
    let scored = sequences.iter().map(|sequence| (sequence.names.join(" "), sequence.score)).collect_vec();
    assert_eq!(scored, [("f1 f2".into(), 1.0), ("f1 f2 f4".into(), 1.0), ("f1 f2 f3".into(), 0.5)]);
    assert_eq!(explanation.score, 2.5 / 3.0);
    assert_eq!(explanation.callees.unwrap()[0], Neighbour { element: 4, failing: 1, passing: 0 });
    let by_file = RankOptions { level: Level::File, ..using("sequences-max:jaccard") };
    assert_eq!(ranks(&analysis, &by_file)[0], (0, 1.0));
}

#[test]
fn ten_thousand_receivers_hit_the_cap_and_say_so() {
    let bits = |receiver: u64| receiver.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let sets = (1..=10_000)
        .map(|receiver| (1..=60).filter(|bit| bits(receiver) >> bit & 1 == 1).collect())
        .collect_vec();
    let analysis = with_calls(run_of(&[(Failed, &[1; 61])]), &[&sets]);
    let ranking = rank(&analysis, &using("sequences:ochiai")).unwrap();
    assert_eq!((ranking.rows[0].score, ranking.warnings[0].code), (1.0, WarningCode::SequenceCap));
}

#[test]
fn refusals_name_the_way_out() {
    let stacks = RankOptions { weights: Some(Weights::Stacks), ..using("wnfl") };
    for (options, code, is_usage, message) in [
        (using("ochia"), "unknown-technique", true, r#"Did you mean "ochiai"?"#),
        (using("russel-rao:ef"), "unknown-technique", true, r#"Did you mean "russell-rao:ef"?"#),
        (using("gp13:ef-num"), "unknown-technique", true, "The variants of gp13 are ef, e, all, all-jss."),
        (using("ef-"), "bad-formula", true, "character 4"),
        (using("sequences:ochiai"), "no-calls", false, "faultlens record"),
        (stacks, "no-stacks", false, "faultlens record"),
    ] {
        let error = rank(&thesis(), &options).unwrap_err();
        assert_eq!((error.code(), error.is_usage()), (code, is_usage));
        assert!(error.to_string().contains(message), "{error}");
    }
    assert_eq!(explain(&thesis(), &using("nfl"), 4).unwrap_err().code(), "unknown-id");
}
