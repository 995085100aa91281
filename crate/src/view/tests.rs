use super::*;
use crate::case::{Analysis, Weights};
use crate::ranking::{RankOptions, rank};
use crate::run::Outcome::{Failed, Passed};
use crate::run::{Level, Outcome};
use crate::testing::run_of;

const TESTS: &[(Outcome, &[u64])] = &[
    (Failed, &[2, 1, 1, 0]),
    (Failed, &[4, 3, 3, 0]),
    (Passed, &[0, 1, 1, 0]),
    (Passed, &[0, 3, 1, 1]),
    (Passed, &[0, 5, 1, 0]),
    (Passed, &[0, 0, 0, 7]),
];

fn analysis(tests: &[(Outcome, &[u64])]) -> Analysis {
    Analysis::new(run_of(tests)).unwrap()
}

fn using(technique: &str) -> RankOptions {
    RankOptions { technique: Some(technique.into()), ..RankOptions::default() }
}

fn slice(elements: &[u32]) -> Slice {
    Slice { level: Level::Function, weights: Weights::Calls, elements: elements.to_vec() }
}

fn request(elements: &[u32], bundles: usize) -> GraphRequest {
    GraphRequest { slice: slice(elements), bundles, opened: Vec::new(), technique: None }
}

fn members(bundles: &[Bundle]) -> Vec<Vec<u32>> {
    bundles.iter().map(|bundle| bundle.tests.clone()).collect()
}

fn heats(technique: &str) -> Vec<f64> {
    standings(&analysis(TESTS), &using(technique), None)
        .unwrap()
        .entries
        .iter()
        .map(|entry| entry.heat)
        .collect()
}

#[test]
fn heat_is_relative_to_the_best_score_and_zero_for_code_that_no_failing_test_ran() {
    assert_eq!(heats("jaccard"), [1.0, 0.4, 0.4, 0.0]);
    assert_eq!(heats("dstar"), [1.0, 0.8, 0.8, 0.0]);
    assert_eq!(heats("0-ep-1"), [1.0, 0.0, 0.02, 0.02]);
}

#[test]
fn one_file_keeps_the_ranks_and_ties_of_the_whole_run() {
    let entries = standings(&analysis(TESTS), &using("ochiai"), Some("src/f2.js")).unwrap().entries;
    assert_eq!(
        entries.iter().map(|entry| (entry.row.id, entry.row.rank, entry.row.tied)).collect::<Vec<_>>(),
        [(2, 2.5, 2)]
    );
}

#[test]
fn tests_that_reach_the_same_columns_fold_into_their_mean() {
    let Grid { failing, passing } = grid(&analysis(TESTS), &slice(&[1, 0])).unwrap();
    assert_eq!(failing, [Bundle { tests: vec![0, 1], counts: vec![2.0, 3.0] }]);
    assert_eq!(members(&passing), [vec![2, 3, 4], vec![5]]);
    assert_eq!(passing[0].counts, [3.0, 0.0]);
    assert_eq!(unfolded(&analysis(TESTS), &slice(&[1, 0]), &[4]).unwrap()[0].counts, [5.0, 0.0]);
}

#[test]
fn an_unknown_element_is_refused() {
    assert!(grid(&analysis(TESTS), &slice(&[4])).is_err());
}

#[test]
fn an_opened_test_leaves_its_bundle() {
    let graph = graph(&analysis(TESTS), &GraphRequest { opened: vec![2], ..request(&[0, 1], 2) }).unwrap();
    assert_eq!(members(&graph.failing.nodes), [[0], [1]]);
    assert_eq!(members(&graph.passing.nodes), [vec![2], vec![3, 4]]);
    assert_eq!((graph.passing.nodes[1].counts[1], graph.passing.elsewhere), (4.0, 1));
}

#[test]
fn every_way_to_reach_ten_suspects_still_makes_a_small_graph() {
    let rows: Vec<Vec<u64>> = (0..1024).map(|bits| (0..10).map(|bit| bits >> bit & 1).collect()).collect();
    let tests: Vec<_> = rows.iter().map(|row| (Passed, &row[..])).collect();
    let side = graph(&analysis(&tests), &request(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9], 6)).unwrap().passing;
    assert_eq!((side.nodes.len(), side.merged, side.elsewhere), (7, true, 1));
    assert_eq!(members(&side.nodes).concat().len(), 1023);
}

#[test]
fn the_stages_end_in_the_techniques_scores() {
    let analysis = analysis(TESTS);
    for (technique, steps) in [("nfl", 4), ("wenfl", 7)] {
        let request = GraphRequest { technique: Some(technique.into()), ..request(&[0], 1) };
        let stages = graph(&analysis, &request).unwrap().stages;
        assert_eq!(stages.len(), steps);
        assert_eq!(stages[2].values, [Some(stages[1].edges[0][0])]);
        assert_eq!(
            stages[steps - 1].values,
            [Some(rank(&analysis, &using(technique)).unwrap().rows[0].score)]
        );
    }
}

#[test]
fn a_comparison_has_every_available_technique_and_a_typed_one() {
    let Comparison { techniques, suspects } = compare(&analysis(TESTS), &using("ep"), &[0, 1]).unwrap();
    let under = |id: &str| {
        let row = techniques.iter().position(|known| known == id)?;
        Some([suspects[0].ranks[row], suspects[1].ranks[row]])
    };
    assert_eq!(
        [under("ochiai"), under("ep"), under("sequences:ochiai")],
        [Some([1.0, 2.5]), Some([4.0, 1.5]), None]
    );
    assert_eq!((suspects[0].median, suspects[0].top_five), (1.0, techniques.len()));
    assert!(suspects[0].first > suspects[1].first);
}

#[cfg(not(target_arch = "wasm32"))]
proptest::proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    #[test]
    fn a_comparison_has_the_ranks_of_full_rankings(
        mut rows in proptest::collection::vec(proptest::array::uniform6(0..3u64), 3..9),
        tie_break in proptest::sample::select(vec![crate::ranking::TieBreak::None, crate::ranking::TieBreak::Calls]),
    ) {
        rows[0][0] = 1;
        let tests: Vec<_> = (0..).zip(&rows).map(|(n, row)| (if n < 2 { Failed } else { Passed }, &row[..])).collect();
        let analysis = analysis(&tests);
        let comparison = compare(&analysis, &RankOptions { tie_break, ..using("ochiai") }, &[0, 1, 2, 3, 4, 5]).unwrap();
        for (row, technique) in comparison.techniques.iter().enumerate() {
            for entry in rank(&analysis, &RankOptions { tie_break, ..using(technique) }).unwrap().rows.clone() {
                assert_eq!(comparison.suspects[entry.id as usize].ranks[row], entry.rank, "{technique}");
            }
        }
    }
}
