//! A test that is in several shards is one test.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::case::Case;
use crate::import::coverage::fingerprint;
use crate::import::inventory::Found;
use crate::import::results::numbered;
use crate::import::shard::Shard;
use crate::import::warnings::{self, about};
use crate::run::LayerKind::Functions;
use crate::run::Outcome::{Failed, Passed};
use crate::run::{Test, TestId};
use crate::warning::{Warning, WarningCode};

const AGREEING: &str = "Counted {n} once, though more than one run has them: {names}. If the runs are shards, \
    check that each test is in only one.";

/// A shard's position, and a test's id in it.
type Occurrence = (usize, usize);

/// Keeps one occurrence of each test in packed shards: one that ran and, if their outcomes differ, the later one.
pub fn remove(shards: &mut [Found<Shard>]) -> Vec<Warning> {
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
        keep_tests(&mut shard.case, &kept);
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

fn keep_tests(Case { run, selection, experiments, .. }: &mut Case, kept: &[bool]) {
    fn retain<T>(by_test: &mut Vec<T>, kept: &[bool]) {
        let mut kept = kept.iter();
        by_test.retain(|_| kept.next() == Some(&true));
    }
    let mut next: std::ops::RangeFrom<TestId> = 0..;
    let new_ids = kept.iter().map(|is_kept| is_kept.then(|| next.next()).flatten()).collect_vec();
    let new_id = |id: TestId| *new_ids.get(id as usize)?;
    *selection = selection.renamed(|&id| new_id(id), |&function| Some(function));
    // Experiments cannot be told apart by test, so they go if they involve one that goes.
    let mut is_whole = true;
    experiments.iter_mut().for_each(|experiments| {
        experiments.visit_ids(|layer, id| match (layer, new_id(*id)) {
            (Some(_), _) => {}
            (None, Some(new)) => *id = new,
            (None, None) => is_whole = false,
        })
    });
    experiments.take_if(|_| !is_whole);

    retain(&mut run.tests, kept);
    run.layers.values_mut().for_each(|layer| retain(&mut layer.matrix.tests, kept));
    run.stacks.iter_mut().for_each(|stacks| retain(&mut stacks.ends.tests, kept));
    run.call_sets.iter_mut().for_each(|calls| retain(&mut calls.sets.tests, kept));
}
