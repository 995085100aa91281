//! Who called a function and whom it called, in the selected tests.

use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;

use crate::case::Coverage;
use crate::run::{ElementId, Level, Run, TestId};

/// A caller or callee, with the number of tests in which that call was made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
pub struct Neighbour {
    pub element: ElementId,
    /// Failing tests that made the call.
    pub failing: u32,
    /// Passing tests that made the call.
    pub passing: u32,
}

/// A function's callers and callees, those of failing tests first, if the run has calls or stacks.
pub fn neighbours(coverage: &Coverage<'_>, function: ElementId) -> Option<[Vec<Neighbour>; 2]> {
    let run = coverage.run();
    if coverage.level() != Level::Function || (run.call_sets.is_none() && run.stacks.is_none()) {
        return None;
    }
    let mut sides = [(); 2].map(|()| vec![[0; 2]; coverage.elements().len()]);
    for (outcome, tests) in [coverage.failing(), coverage.passing()].into_iter().enumerate() {
        for &test in tests.iter().filter(|&&test| coverage.count(test, function) > 0) {
            for [caller, callee] in calls_with(run, test, function) {
                for (side, own, other) in [(0, callee, caller), (1, caller, callee)] {
                    if own == function && coverage.includes(other) {
                        sides[side][other as usize][outcome] += 1;
                    }
                }
            }
        }
    }
    Some(sides.map(|side| {
        (0..)
            .zip(side)
            .filter(|(_, tests)| *tests != [0; 2])
            .map(|(element, [failing, passing])| Neighbour { element, failing, passing })
            .sorted_by_key(|neighbour| (std::cmp::Reverse(neighbour.failing), neighbour.passing))
            .collect()
    }))
}

/// The distinct `[caller, callee]` pairs of a test that involve a function.
fn calls_with(run: &Run, test: TestId, function: ElementId) -> Vec<[ElementId; 2]> {
    let distinct = |pairs: &mut dyn Iterator<Item = [ElementId; 2]>| {
        pairs.filter(|pair| pair.contains(&function)).unique().collect()
    };
    match (&run.call_sets, &run.stacks) {
        (Some(calls), _) => distinct(&mut calls.sets.parts(&run.tests, test).flatten().flat_map(|set| {
            let callees = calls.callee_sets.get(set.callees as usize).into_iter().flatten();
            callees.map(|&callee| [set.caller, callee])
        })),
        (None, Some(stacks)) => {
            distinct(
                &mut stacks.ends.parts(&run.tests, test).flatten().flat_map(|&end| {
                    stacks.frames(end).tuple_windows().map(|(callee, caller)| [caller, callee])
                }),
            )
        }
        (None, None) => Vec::new(),
    }
}
