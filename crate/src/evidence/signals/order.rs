//! When a place ran. What runs only after the failure is a symptom.

use super::factor::Factor;
use crate::evidence::facts::Facts;
use crate::run::LayerKind::Statements;

pub fn measure<'a>(facts: &'a Facts<'a>) -> Vec<Factor<'a>> {
    let count = facts.candidates().len();
    let (mut before, mut after) = (vec![false; count], vec![false; count]);
    for order in facts.sample().filter_map(|test| test.order.as_ref()) {
        for (at, stretch) in (0..).zip(&order.stretches) {
            let seen = if at < order.failed_after { &mut before } else { &mut after };
            for &id in &stretch.statements {
                let head = facts
                    .code
                    .element(Statements, id)
                    .parent
                    .and_then(|id| facts.candidates.of_element(crate::run::LayerKind::Functions, id));
                facts
                    .candidates
                    .of_element(Statements, id)
                    .into_iter()
                    .chain(head)
                    .for_each(|index| seen[index] = true);
            }
        }
    }
    let only_after = before.iter().zip(&after).map(|(before, after)| *after && !before);
    vec![Factor::flag(("after", "Ran only afterwards"), only_after, "ran only after the failure").unspoken()]
}
