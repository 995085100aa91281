//! What kind of code a place is, whatever the tests did.

use itertools::Itertools;

use super::factor::{Factor, ln};
use crate::evidence::candidates::CandidateKind;
use crate::evidence::facts::Facts;
use crate::run::LayerKind::Functions;
use crate::wording::counted;

pub fn measure<'a>(facts: &'a Facts<'a>) -> Vec<Factor<'a>> {
    let candidates = facts.candidates();
    let is = |kind| candidates.iter().map(move |candidate| candidate.kind == kind);
    let factors = [
        Factor::flag(("head", "Function head"), is(CandidateKind::Head), "is the head of a function"),
        Factor::flag(
            ("part", "Part of a statement"),
            is(CandidateKind::Part),
            "is a further line of a statement",
        ),
        Factor::flag(("declaration", "Top-level data"), is(CandidateKind::Declaration), "is top-level data"),
        Factor::flag(("entry", "Table entry"), is(CandidateKind::Entry), "is an entry of a table"),
        size(facts),
        logic(facts),
    ];
    factors.into_iter().map(Factor::unspoken).collect()
}

/// A line with more kinds of operator, call and index has more ways to be wrong.
fn logic<'a>(facts: &'a Facts<'a>) -> Factor<'a> {
    let kinds = facts.candidates().iter().map(|it| {
        let (first, _) = it.start.filter(|_| it.kind != CandidateKind::Function)?;
        let lines = facts.code.lines(it.path, first, it.last_line);
        Some(lines.into_iter().flat_map(operators).unique().count()).filter(|&kinds| kinds > 0)
    });
    Factor::new(
        ("logic", "Amount of logic"),
        kinds,
        |&kinds| ln(1.0 + kinds as f64),
        |&kinds, subject| format!("{subject} has {} of operator.", counted(kinds, "kind")),
    )
}

/// Runs of operator characters, opening brackets and a pattern's escapes.
fn operators(line: &str) -> impl Iterator<Item = &str> {
    let runs = line.split(|c| !"&|=!<>+*/%-".contains(c)).filter(|run| !run.is_empty());
    runs.chain(line.matches(['(', '[', '\\', '?']))
}

/// Where statements were not recorded, a function with more of them has more places for a fault.
fn size<'a>(facts: &'a Facts<'a>) -> Factor<'a> {
    let functions = &facts.analysis.run().layers[Functions].elements;
    let known = functions.iter().filter_map(|function| function.statements).sorted_unstable().collect_vec();
    let median = known.get(known.len() / 2).copied();
    let sizes = facts.candidates().iter().map(|candidate| {
        let function = candidate.function.filter(|_| candidate.kind == CandidateKind::Function)?;
        functions[function as usize].statements.or(median)
    });
    Factor::new(
        ("size", "Size"),
        sizes,
        |&size| ln(f64::from(size) + 1.0),
        |&size, subject| format!("{subject} has about {}.", counted(size as usize, "statement")),
    )
}
