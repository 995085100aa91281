//! Revises groups of alike failures by what explains them, toward the fewest places that account for all.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::case::{Analysis, Trial};
use crate::run::LayerKind::{self, Branches, Declarations, Functions, Statements};
use crate::run::{ElementId, Stretch, Test, TestId};

/// How well one place must explain two groups together, as a share of how well the better one is explained alone.
const NEARLY_AS_WELL: f64 = 0.8;
/// A place that more than this share of the passing tests run explains no failure.
const MOST_PASSING: f64 = 0.1;
/// Only the largest groups are compared, since the work is cubic.
const MOST_COMPARED: usize = 12;

/// Some failing tests, and the places that all of them ran, each with how many passing tests did.
struct Explained {
    tests: Vec<TestId>,
    places: Vec<((LayerKind, ElementId), u32)>,
}

impl Explained {
    fn of(analysis: &Analysis, tests: Vec<TestId>) -> Self {
        let has_lines = !analysis.run().layers[Statements].is_empty();
        let layers: &[_] = if has_lines { &[Statements, Branches, Declarations] } else { &[Functions] };
        let mut places = Vec::new();
        for &layer in layers {
            let coverage = analysis.layer(layer);
            let mut ran = vec![0; coverage.elements().len()];
            for &test in &tests {
                let symptoms = only_after_failure(&analysis.run().tests[test as usize], layer);
                let row = coverage.row(test);
                row.elements().filter(|id| !symptoms.contains(id)).for_each(|id| ran[id as usize] += 1);
            }
            let common = (0..).zip(ran).filter(|&(_, count)| count == tests.len());
            let passing = common.map(|(id, _)| ((layer, id), coverage.hits(id).ep));
            places.extend(
                passing.filter(|&(_, ep)| f64::from(ep) <= MOST_PASSING * coverage.passing().len() as f64),
            );
        }
        Self { tests, places }
    }

    fn with(&self, other: &Self) -> Self {
        let theirs: FxHashSet<_> = other.places.iter().collect();
        let places = self.places.iter().filter(|place| theirs.contains(place)).copied().collect();
        Self { tests: [&self.tests[..], &other.tests].concat(), places }
    }

    /// The Ochiai score of the best place.
    fn score(&self) -> f64 {
        let failing = self.tests.len() as f64;
        let fewest_passing = self.places.iter().map(|&(_, passing)| passing).min();
        fewest_passing.map_or(0.0, |passing| (failing / (failing + f64::from(passing))).sqrt())
    }
}

fn only_after_failure(test: &Test, layer: LayerKind) -> FxHashSet<ElementId> {
    let Some(order) = &test.order else { return FxHashSet::default() };
    let ids = |stretches: &[Stretch]| -> FxHashSet<_> {
        let of_layer = |stretch: &Stretch| match layer {
            Statements => stretch.statements.clone(),
            Branches => stretch.branches.clone(),
            Functions | Declarations => Vec::new(),
        };
        stretches.iter().flat_map(of_layer).collect()
    };
    let (before, after) = order.split();
    &ids(after) - &ids(before)
}

/// Merges groups, which come largest first, for as long as one place explains two nearly as well as their own do.
pub fn merge_by_coverage(analysis: &Analysis, mut groups: Vec<Vec<TestId>>) -> Vec<Vec<TestId>> {
    if groups.len() < 2 || analysis.roles().passing().is_empty() {
        return groups;
    }
    let rest = groups.split_off(groups.len().min(MOST_COMPARED));
    let mut open = groups.into_iter().map(|tests| Explained::of(analysis, tests)).collect_vec();
    loop {
        let pairs = (0..open.len()).flat_map(|b| (0..b).map(move |a| (a, b))).map(|(a, b)| {
            let both = open[a].with(&open[b]);
            (both.score() / open[a].score().max(open[b].score()), a, b, both)
        });
        let best = pairs.filter(|pair| pair.0 >= NEARLY_AS_WELL).max_by(|x, y| x.0.total_cmp(&y.0));
        let Some((_, a, b, both)) = best else { break };
        open[a] = both;
        open.remove(b);
    }
    open.into_iter().map(|group| group.tests).chain(rest).collect()
}

/// Tests that one alteration makes pass share a cause. Those that still fail with its cause undone have another,
/// whereas an invented edit often mends only a part of one bug.
pub fn revise_by_experiments(analysis: &Analysis, mut groups: Vec<Vec<TestId>>) -> Vec<Vec<TestId>> {
    let trials = analysis.case().experiments.iter().flat_map(|experiments| &experiments.trials);
    let is_cure = |trial: &&Trial| trial.broken == 0 && (trial.minimal || trial.patch.is_some());
    for cure in trials.filter(is_cure) {
        let passing: FxHashSet<_> = cure.passing.iter().collect();
        let tried: FxHashSet<_> = cure.tests.iter().collect();
        let (helped, others): (Vec<_>, _) =
            groups.into_iter().partition(|tests| tests.iter().any(|test| passing.contains(test)));
        groups = others;
        let has_other_cause =
            |test: &TestId| cure.is_undo() && tried.contains(test) && !passing.contains(test);
        let mut cured = Vec::new();
        for tests in helped {
            let (left, mended): (Vec<_>, Vec<_>) = tests.into_iter().partition(has_other_cause);
            groups.push(left);
            cured.extend(mended);
        }
        groups.push(cured);
        groups.retain(|tests| !tests.is_empty());
    }
    groups
}
