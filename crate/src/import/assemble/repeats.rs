//! A test that is in several shards is one test.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::joiner;
use crate::import::coverage::fingerprint;
use crate::import::inventory::Found;
use crate::import::results::numbered;
use crate::import::shard::Shard;
use crate::import::warnings::{self, about};
use crate::run::LayerKind::Functions;
use crate::run::Outcome::{Failed, Passed};
use crate::run::{PerRow, Test};
use crate::warning::{Warning, WarningCode};

const AGREEING: &str = "Counted {n} once, though more than one run has them: {names}. If the runs are shards, \
    check that each test is in only one.";

/// A shard's position, and a test's id in it.
type Occurrence = (usize, usize);

/// Keeps one occurrence of each test in packed shards: one that ran and, if their outcomes differ, the later one.
pub fn remove(shards: &mut [Found<Shard>]) -> Vec<Warning> {
    if shards.len() < 2 {
        return Vec::new();
    }
    let test = |&(shard, id): &Occurrence| &shards[shard].1.case.run.tests[id];
    let path = |&(shard, _): &Occurrence| &shards[shard].0.path;
    let mut kept = shards.iter().map(|(_, shard)| vec![true; shard.case.run.tests.len()]).collect_vec();
    let (mut agreeing, mut overruled) = (Vec::new(), Vec::new());
    for all in repeated(shards) {
        let ran = all.iter().filter(|it| matches!(test(it).outcome, Passed | Failed)).collect_vec();
        let agree = ran.iter().map(|it| test(it).outcome).all_equal();
        // Within one folder nothing is later, and a failure says more than a pass.
        let precedence = |it: &&Occurrence| (shards[it.0].0.order, test(it).outcome == Failed, Reverse(it.0));
        let winner = if agree { ran.first().copied() } else { ran.iter().copied().max_by_key(precedence) };
        let winner = winner.unwrap_or(&all[0]);
        all.iter().filter(|it| *it != winner).for_each(|&(shard, id)| kept[shard][id] = false);
        agreeing.extend((agree && ran.len() > 1).then_some(&test(winner).name));
        let losers = ran.iter().filter(|it| test(it).outcome != test(winner).outcome);
        overruled.extend(losers.map(|loser| ((path(loser), path(winner)), &test(winner).name)));
    }
    let mut warnings = warnings::overruled(overruled);
    warnings.extend(about(WarningCode::RepeatedTests, agreeing, "test", AGREEING));
    for ((_, shard), kept) in shards.iter_mut().zip(kept).filter(|(_, kept)| kept.contains(&false)) {
        let (tests, shared) =
            (kept.iter().positions(|is_kept| *is_kept), 0..shard.case.run.shared_names.len());
        joiner::keep(&mut shard.case, &PerRow { tests: tests.collect(), shared: shared.collect() });
    }
    warnings
}

/// The occurrences of each test that has several. Without a file, a title means one test only in the same code.
fn repeated(shards: &[Found<Shard>]) -> Vec<Vec<Occurrence>> {
    let mut occurrences: FxHashMap<_, Vec<Occurrence>> = FxHashMap::default();
    for (position, (_, shard)) in shards.iter().enumerate() {
        let functions = shard.parts.iter().filter(|part| part.kind == Functions);
        let code = fingerprint(&functions.map(|part| part.fingerprint).collect_vec());
        let mut seen = FxHashMap::default();
        for (id, Test { name, file, .. }) in shard.case.run.tests.iter().enumerate() {
            let title = (name, file.as_deref().ok_or(code));
            let repeat = *seen.entry(title).and_modify(|count| *count += 1).or_insert(0);
            if file.is_some() || *name != numbered(id) {
                occurrences.entry((title, repeat)).or_default().push((position, id));
            }
        }
    }
    occurrences.into_values().filter(|all| all.len() > 1).sorted_unstable().collect()
}
