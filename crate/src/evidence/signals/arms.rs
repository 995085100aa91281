//! Decisions that go one way in failing tests and another in passing ones.

use super::factor::{Factor, Finding, ln};
use crate::case::{Hits, Span};
use crate::evidence::facts::Facts;
use crate::run::LayerKind::Branches;
use crate::run::{Element, ElementKind};

pub fn measure<'a>(facts: &'a Facts<'a>) -> Vec<Factor<'a>> {
    let candidates = facts.candidates();
    let mut best: Vec<Option<(&Element, Hits)>> = vec![None; candidates.len()];
    for (id, hits) in facts.ran(Branches) {
        let arm = facts.code.element(Branches, id);
        let Some(index) = arm.start().and_then(|start| facts.candidates.at(facts.code, arm.path(), start))
        else {
            continue;
        };
        if best[index].is_none_or(|(_, held)| hits.ochiai() > held.ochiai()) {
            best[index] = Some((arm, hits));
        }
    }
    let gains = best.iter().zip(candidates).map(|(arm, candidate)| {
        let (arm, hits) = (*arm)?;
        Some((arm, hits, hits.ochiai() / candidate.hits.ochiai())).filter(|(.., gain)| *gain > 1.0)
    });
    let words = |&(arm, hits, _): &(&Element, Hits, f64), subject: &str| Finding {
        text: format!("At {subject}, {} in {}.", what_happened(arm.kind), hits.in_words()),
        mark: Span::of(arm),
    };
    vec![Factor::new(("arm", "Branch taken"), gains, |(.., gain)| ln(*gain), words)]
}

fn what_happened(kind: Option<ElementKind>) -> &'static str {
    match kind {
        Some(ElementKind::Then) => "the condition holds",
        Some(ElementKind::Else) => "the condition is false",
        Some(ElementKind::NoElse) => "the condition is false, with no else,",
        Some(ElementKind::Case) => "this case is chosen",
        Some(ElementKind::NoCase) => "no case matches",
        Some(ElementKind::True) => "the first arm of ?: is taken",
        Some(ElementKind::False) => "the second arm of ?: is taken",
        Some(ElementKind::Operand) => "the right-hand operand is evaluated",
        Some(ElementKind::ShortCircuit) => "the left-hand operand decides",
        Some(ElementKind::Present) => "the value before ?. is there",
        Some(ElementKind::Nullish) => "the value before ?. is missing",
        Some(ElementKind::Default) => "the default value is used",
        Some(ElementKind::Given) => "a value replaces the default",
        _ => "one branch is taken",
    }
}
