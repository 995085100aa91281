//! Sorts scored elements and gives ties their shared rank.

use super::RankedElement;
use crate::run::{Element, ElementId};

/// Best first, with ranks filled in. Equal scores are split by `tie_break`, higher first; what still ties is
/// listed by place in the source, so that the order does not depend on that of the input.
pub fn ranked(
    entries: impl Iterator<Item = RankedElement>,
    elements: &[Element],
    tie_break: impl Fn(ElementId) -> f64,
) -> Vec<RankedElement> {
    let mut keyed: Vec<_> =
        entries.map(|entry| ([rounded(entry.score), tie_break(entry.element)], entry)).collect();
    let place = |entry: &RankedElement| {
        let element = &elements[entry.element as usize];
        (element.path(), element.start(), &element.name)
    };
    keyed.sort_by(|([a_score, a_tie], a), ([b_score, b_tie], b)| {
        b_score.total_cmp(a_score).then(b_tie.total_cmp(a_tie)).then_with(|| place(a).cmp(&place(b)))
    });
    let mut ranked = Vec::with_capacity(keyed.len());
    for tie in keyed.chunk_by(|a, b| a.0 == b.0) {
        let rank = ranked.len() as f64 + (tie.len() + 1) as f64 / 2.0;
        ranked.extend(tie.iter().map(|&(_, entry)| RankedElement { rank, ..entry }));
    }
    ranked
}

/// To 12 significant digits, so that scores which differ only by rounding errors tie.
fn rounded(score: f64) -> f64 {
    if score == 0.0 { 0.0 } else { format!("{score:.11e}").parse().unwrap_or(score) }
}
