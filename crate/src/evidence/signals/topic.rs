//! Passing tests with titles like the failing ones' show which code belongs to the feature that is tested.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::factor::{Factor, ln};
use crate::case::Role;
use crate::evidence::facts::Facts;
use crate::run::LayerKind::Statements;
use crate::run::TestId;

const MOST_ALIKE: usize = 50;
/// Added to both shares, so that one test more or less does not decide.
const SMOOTHING: f64 = 0.02;

pub fn measure<'a>(facts: &'a Facts<'a>) -> Vec<Factor<'a>> {
    let alike = alike_passing(facts);
    if alike.is_empty() {
        return Vec::new();
    }
    let total: f64 = alike.iter().map(|(_, weight)| weight).sum();
    let mut shares = vec![0.0; facts.candidates().len()];
    for (layer, ids) in facts.candidates.of_elements() {
        let coverage = facts.analysis.layer(layer);
        // A declaration stands for its statement too, which runs while its module loads.
        let is_own = |index: usize| layer != Statements || !facts.candidates()[index].is_data();
        for &(test, weight) in alike.iter().filter(|_| !ids.is_empty()) {
            let ran = coverage.row(test).elements().filter_map(|id| ids.get(&id).copied()).collect_vec();
            ran.into_iter().filter(|&index| is_own(index)).for_each(|index| shares[index] += weight / total);
        }
    }
    let found = facts.candidates().iter().zip(&shares).map(|(candidate, &own)| {
        let whole = candidate.statement.and_then(|id| facts.candidates.of_element(Statements, id));
        let share = whole.filter(|_| !candidate.is_data()).map_or(own, |index| shares[index]);
        let usual = f64::from(candidate.hits.ep) / f64::from(candidate.hits.ep + candidate.hits.np);
        Some(ln((share + SMOOTHING) / (usual + SMOOTHING)))
    });
    let words = |&lean: &f64, subject: &str| {
        let more = if lean > 0.0 { "more" } else { "no more" };
        format!("passing tests with similar titles run {subject} {more} often than others do.")
    };
    vec![Factor::new(("topic", "Tests on the same topic"), found, |lean| *lean, words).unspoken()]
}

/// Each with the square of the worth of the words that it shares with the failing tests.
fn alike_passing(facts: &Facts<'_>) -> Vec<(TestId, f64)> {
    let mut worths: FxHashMap<TestId, f64> = FxHashMap::default();
    for (stem, worth) in facts.title_stems() {
        facts.titles().having(&stem).iter().for_each(|&test| *worths.entry(test).or_default() += worth);
    }
    let roles = facts.analysis.roles().all();
    let passing =
        worths.into_iter().filter(|&(test, worth)| roles[test as usize] == Role::Passing && worth > 0.0);
    let best = passing.k_smallest_by(MOST_ALIKE, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    best.map(|(test, worth)| (test, worth * worth)).collect()
}
