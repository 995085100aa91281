//! When a place ran. A fault tends to run shortly before the failure, and what runs only after it is a symptom.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::factor::Factor;
use crate::evidence::candidates::{Candidate, CandidateKind};
use crate::evidence::facts::Facts;
use crate::run::LayerKind::{Functions, Statements};
use crate::run::Stretch;

pub fn measure<'a>(facts: &'a Facts<'a>) -> Vec<Factor<'a>> {
    let orders = facts.sample().filter_map(|test| test.order.as_ref()).collect_vec();
    let (count, each) = (facts.candidates().len(), 1.0 / orders.len() as f64);
    let (mut late, mut recent, mut after) = (vec![None; count], vec![None; count], vec![false; count]);
    for order in orders {
        let (before, later) = order.split();
        // In the order of their first runs, each with how many stretches before the failure it ran last.
        let mut ran = IndexMap::new();
        for (stretch, ago) in before.iter().zip((1..=before.len()).rev()) {
            ran.extend(candidates_in(facts, stretch).map(|index| (index, ago)));
        }
        for (place, (&index, &ago)) in ran.iter().enumerate() {
            *late[index].get_or_insert(0.0) += each * place as f64 / ran.len() as f64;
            *recent[index].get_or_insert(0.0) += each / ago as f64;
        }
        later.iter().flat_map(|stretch| candidates_in(facts, stretch)).for_each(|index| after[index] = true);
    }
    for (index, whole) in wholes(facts, &late) {
        (late[index], recent[index], after[index]) = (late[whole], recent[whole], after[whole]);
    }
    let only_after = late.iter().zip(after).map(|(before, after)| after && before.is_none()).collect_vec();
    let late_words = |&place: &f64, subject: &str| {
        let when = if place > 0.5 { "late" } else { "early" };
        format!("{subject} is first reached {when} on the way to the failure.")
    };
    let recent_words = |&nearness: &f64, subject: &str| {
        let which = if nearness > 0.5 { "the last" } else { "an earlier" };
        format!("{subject} ran in {which} call into your code before the failure.")
    };
    vec![
        Factor::new(("late", "When first reached"), late, |place| *place, late_words).unspoken(),
        Factor::new(("recent", "When it last ran"), recent, |nearness| *nearness, recent_words).unspoken(),
        Factor::flag(("after", "Ran only afterwards"), only_after, "ran only after the failure").unspoken(),
    ]
}

/// A part runs with its statement, a template after its script, and unrecorded lines count as running last.
fn wholes(facts: &Facts<'_>, late: &[Option<f64>]) -> Vec<(usize, usize)> {
    let candidates = facts.candidates().iter().enumerate();
    let in_order = candidates.clone().filter_map(|(index, it)| Some((index, it.path, late[index]?)));
    let in_order = in_order.sorted_by(|a, b| a.2.total_cmp(&b.2)).collect_vec();
    let last_of: FxHashMap<_, _> = in_order.iter().map(|&(index, path, _)| (path, index)).collect();
    let whole = |it: &Candidate<'_>| match it.kind {
        CandidateKind::Part => facts.candidates.of_element(Statements, it.statement?),
        CandidateKind::Markup => last_of.get(it.path).copied(),
        CandidateKind::Unrecorded => in_order.last().map(|&(index, ..)| index),
        _ => None,
    };
    candidates.filter_map(|(index, it)| Some((index, whole(it)?))).collect()
}

/// Each statement, after the head of its function.
fn candidates_in<'a>(facts: &'a Facts<'a>, stretch: &'a Stretch) -> impl Iterator<Item = usize> {
    stretch.statements.iter().flat_map(|&id| {
        let function = facts.code.element(Statements, id).parent;
        let head = function.and_then(|id| facts.candidates.of_element(Functions, id));
        head.into_iter().chain(facts.candidates.of_element(Statements, id))
    })
}
