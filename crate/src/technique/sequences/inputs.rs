//! Collects what is to be mined, so that tests in which a function made the same calls are mined once.

use rustc_hash::FxHashMap;

use crate::case::{Analysis, Coverage};
use crate::run::{CallSets, ElementId, Level};

/// One caller's distinct lists of callee sets, with the number of failing and of passing tests that have each.
pub type Inputs = FxHashMap<Vec<u32>, [u32; 2]>;

/// For each ranked element, the callers in it and their inputs.
pub fn gather_inputs(
    analysis: &Analysis,
    calls: &CallSets,
    ranked: &Coverage<'_>,
) -> Vec<Vec<(ElementId, Inputs)>> {
    let mut by_caller = vec![Inputs::default(); analysis.elements(Level::Function).len()];
    for (outcome, tests) in [ranked.failing(), ranked.passing()].into_iter().enumerate() {
        for &test in tests {
            for sets in calls.of_test(&analysis.run().tests, test).chunk_by(|a, b| a.caller == b.caller) {
                let input = sets.iter().map(|set| set.callees).collect();
                by_caller[sets[0].caller as usize].entry(input).or_default()[outcome] += 1;
            }
        }
    }
    let mut by_element = vec![Vec::new(); ranked.elements().len()];
    for (caller, inputs) in (0..).zip(by_caller) {
        let owner = if ranked.level() == Level::File { analysis.file_of(caller) } else { Some(caller) };
        if let Some(owner) = owner.filter(|&owner| ranked.includes(owner)) {
            by_element[owner as usize].push((caller, inputs));
        }
    }
    by_element
}
