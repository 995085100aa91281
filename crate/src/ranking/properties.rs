//! What holds for every run and technique.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use super::tests::using;
use super::*;
use crate::run::LayerKind::Functions;
use crate::run::Level;
use crate::run::Outcome::{Failed, Passed};
use crate::run::{CallSet, CallSets};
use crate::technique::{Working, catalogue};
use crate::testing::{run_of, seeded};

/// Whether a test failed, and its counts.
type TestRow = (bool, Vec<u64>);
type Table = Vec<TestRow>;

/// The first test fails and covers something. There may be one element, no passing test, and empty tests.
fn tables(most_tests: usize) -> impl Strategy<Value = Table> {
    let count = prop_oneof![3 => Just(0), 3 => 1..4u64, 1 => Just(1 << 40)];
    (1..6usize)
        .prop_flat_map(move |width| vec((any::<bool>(), vec(count.clone(), width)), 1..most_tests))
        .prop_map(|mut table: Table| {
            table[0].0 = true;
            table[0].1[0] += 1;
            table
        })
}

/// Each function that runs calls all that run at least as often.
fn analysis_of(table: &Table) -> Analysis {
    let rows = table.iter().map(|(failed, counts)| (if *failed { Failed } else { Passed }, &counts[..]));
    let (mut run, mut calls) = (run_of(&rows.collect_vec()), CallSets::default());
    for row in &run.layers[Functions].matrix.tests {
        let sets = row.iter().map(|(caller, least)| {
            calls.callee_sets.push(row.iter().filter(|cell| cell.1 >= least).map(|cell| cell.0).collect());
            CallSet { caller, callees: calls.callee_sets.len() as u32 - 1 }
        });
        calls.sets.tests.push(sets.collect());
    }
    run.call_sets = Some(calls);
    Analysis::new(run).unwrap()
}

fn by_element(analysis: &Analysis, technique: &str) -> Vec<RankedRow> {
    rank(analysis, &using(technique))
        .unwrap()
        .rows
        .clone()
        .into_iter()
        .sorted_by_key(|entry| entry.id)
        .collect()
}

fn ids() -> impl Iterator<Item = String> {
    catalogue(None, Level::Function)
        .into_iter()
        .flat_map(|info| [vec![info.id], info.variants])
        .flatten()
        .unique()
}

/// Step 5 of ENFL, pair by pair.
fn pair_sum(table: &Table, element: usize) -> f64 {
    let failing = table.iter().filter(|(failed, counts)| *failed && counts[element] > 0);
    let passing = table.iter().filter(|(failed, counts)| !failed && counts[element] == 0);
    let share = |(f, p): (&TestRow, &TestRow)| {
        let covered = f.1.iter().zip(&p.1).filter(|(count, _)| **count > 0).collect_vec();
        covered.iter().filter(|(_, count)| **count == 0).count() as f64 / covered.len() as f64
    };
    failing.cartesian_product(passing).map(share).sum()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn no_score_is_nan_and_order_changes_no_rank(table in tables(7), turn in 0..7usize) {
        let mut reordered = table.clone();
        reordered.rotate_left(turn % table.len());
        reordered.iter_mut().for_each(|(_, counts)| counts.reverse());
        let (analysis, reordered) = (analysis_of(&table), analysis_of(&reordered));
        // FLITSR has to pick one of the suspects that tie, and takes the first.
        for id in ids().filter(|id| !id.starts_with("flitsr")) {
            for (one, other) in by_element(&analysis, &id).iter().zip(by_element(&reordered, &id).iter().rev()) {
                prop_assert!(!one.score.is_nan() && one.rank == other.rank, "{id}: {one:?} {other:?}");
            }
        }
    }

    #[test]
    fn weights_of_one_change_no_graph_score(mut table in tables(7)) {
        table.iter_mut().flat_map(|(_, counts)| counts).for_each(|count| *count = (*count).min(1));
        let analysis = analysis_of(&table);
        prop_assert_eq!(by_element(&analysis, "wnfl"), by_element(&analysis, "nfl"));
        prop_assert_eq!(by_element(&analysis, "wenfl"), by_element(&analysis, "enfl"));
    }

    #[test]
    fn with_bare_coverage_combined_shares_its_probability_among_what_ochiai_suspects(table in tables(7)) {
        let analysis = analysis_of(&table);
        let (combined, ochiai) = (by_element(&analysis, "combined"), by_element(&analysis, "ochiai"));
        prop_assert!(combined.iter().zip(ochiai).all(|(ours, theirs)| (ours.score > 0.0) == (theirs.score > 0.0)));
        prop_assert!(combined.iter().map(|row| row.score).sum::<f64>() < 1.0);
    }

    #[test]
    fn the_pair_step_equals_its_definition(mut table in tables(2500)) {
        table.iter_mut().skip(20).for_each(|(failed, _)| *failed = false);
        let Working::Graph { steps } = explain(&analysis_of(&table), &using("enfl"), 0).unwrap().working else {
            panic!("enfl has steps");
        };
        prop_assert!((steps[4].value.unwrap() - pair_sum(&table, 0)).abs() < 1e-6);
    }
}
