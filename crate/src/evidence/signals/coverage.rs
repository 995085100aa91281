//! How closely running a place, and the code around it, goes with failing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::factor::{Factor, ln};
use crate::case::Hits;
use crate::evidence::candidates::{Candidate, CandidateKind};
use crate::evidence::facts::Facts;
use crate::run::LayerKind::Declarations;

pub fn measure<'a>(facts: &'a Facts<'a>) -> Vec<Factor<'a>> {
    let candidates = facts.candidates();
    let own = candidates.iter().map(|it| (it.kind != CandidateKind::Unrecorded).then_some(it));
    let every = candidates.iter().map(|it| it.hits.nf == 0);
    let lowest = candidates.iter().map(|it| it.hits.ochiai()).fold(1.0, f64::min);
    let read_by_tests =
        facts.read_by_tests.iter().filter_map(|&id| facts.candidates.of_element(Declarations, id));
    let read_by_tests: FxHashSet<_> = read_by_tests.collect();
    let mut factors = vec![
        Factor::new(
            ("coverage", "Coverage"),
            own,
            |it| ln(it.hits.ochiai()),
            |it, subject| it.coverage_in_words(subject),
        )
        .spoken_where(|index| !read_by_tests.contains(&index) && sets_apart(&candidates[index], lowest)),
        Factor::flag(
            ("read-by-test", "Read by the test"),
            (0..candidates.len()).map(|index| read_by_tests.contains(&index)),
            "holds a value that the test itself reads",
        ),
        Factor::flag(("every-failure", "Every failure"), every, "is reached by every failing test")
            .unspoken(),
        best_nearby(("in-file", "Best in its file"), "file", facts, |it| it.path),
    ];
    if facts.has_lines() {
        let names = ("in-function", "Best in its function");
        factors.push(best_nearby(names, "function", facts, |it| (it.path, it.function)));
    }
    factors
}

/// Whether its tests tell a candidate from some other. A template's lines have no counts of their own.
fn sets_apart(candidate: &Candidate<'_>, lowest_score: f64) -> bool {
    let hits = candidate.hits;
    hits.ochiai() > lowest_score && hits.ep <= hits.np && candidate.kind != CandidateKind::Markup
}

/// A fault is often beside the code that only failing tests reach: in the condition before it, or in its caller.
fn best_nearby<'a, K: Eq + std::hash::Hash>(
    names: (&'static str, &'static str),
    scope: &'static str,
    facts: &'a Facts<'a>,
    key: impl Fn(&'a Candidate<'a>) -> K,
) -> Factor<'a> {
    let mut best: FxHashMap<K, Hits> = FxHashMap::default();
    for candidate in facts.candidates() {
        let held = best.entry(key(candidate)).or_insert(candidate.hits);
        if candidate.hits.ochiai() > held.ochiai() {
            *held = candidate.hits;
        }
    }
    let found = facts.candidates().iter().map(|candidate| best.get(&key(candidate)).copied());
    Factor::new(
        names,
        found,
        |hits| ln(hits.ochiai()),
        move |hits, _| format!("some code in the same {scope} is run by {}.", hits.in_words()),
    )
    .unspoken()
}
