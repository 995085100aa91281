//! The calls that lead from one suspect to another in the failing tests.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;

use crate::case::Coverage;
use crate::run::{ElementId, Level};

/// One suspect called another. Both are given by their positions among the suspects.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
pub struct CallEdge {
    /// The one that called.
    pub caller: usize,
    /// The one that was called.
    pub callee: usize,
    /// False if the call always went through functions that are not among the suspects.
    pub direct: bool,
}

/// The calls between some functions. Only stacks show calls that go through others.
pub fn call_edges(coverage: &Coverage<'_>, suspects: &[ElementId]) -> Vec<CallEdge> {
    if coverage.level() != Level::Function {
        return Vec::new();
    }
    let run = coverage.run();
    let position = |function: ElementId| suspects.iter().position(|&suspect| suspect == function);
    let mut edges = BTreeMap::new();
    let mut add = |caller, callee, direct| *edges.entry((caller, callee)).or_insert(false) |= direct;
    let failing = || coverage.failing().iter();
    if let Some(stacks) = &run.stacks {
        for end in failing().flat_map(|&test| stacks.of_test(&run.tests, test)).unique() {
            let frames = stacks.frames(end).enumerate();
            let among = frames.filter_map(|(height, function)| Some((height, position(function)?)));
            for ((inner, callee), (outer, caller)) in among.tuple_windows() {
                add(caller, callee, outer == inner + 1);
            }
        }
    } else if let Some(calls) = &run.call_sets {
        for set in failing().flat_map(|&test| calls.of_test(&run.tests, test)) {
            let callees = calls.callee_sets.get(set.callees as usize).into_iter().flatten();
            for (caller, callee) in callees.filter_map(|&callee| position(set.caller).zip(position(callee))) {
                add(caller, callee, true);
            }
        }
    }
    let between_two = edges.into_iter().filter(|((caller, callee), _)| caller != callee);
    between_two.map(|((caller, callee), direct)| CallEdge { caller, callee, direct }).collect()
}
