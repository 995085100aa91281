//! Call stacks and calls, interned so that tests which share them cost little.

use std::collections::BinaryHeap;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::{ElementId, PerRow, Row, Test, TestId};

/// A frame in the prefix tree of all stacks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StackNode {
    /// The caller's node, which always comes earlier in the tree.
    pub parent: Option<u32>,
    /// The function that was running.
    pub function: ElementId,
}

/// Unique deepest call stacks.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Stacks {
    /// The prefix tree, with no stack twice.
    pub tree: Vec<StackNode>,
    /// The nodes at which each row's stacks end, sorted and distinct.
    pub ends: PerRow<Vec<u32>>,
}

impl Stacks {
    /// The functions of the stack that ends at `node`, innermost first.
    pub fn frames(&self, node: u32) -> impl Iterator<Item = ElementId> {
        let at = |node: u32| self.tree.get(node as usize);
        std::iter::successors(at(node), move |node| at(node.parent?)).map(|node| node.function)
    }

    /// The distinct stacks of a test and its shared rows.
    pub fn of_test(&self, tests: &[Test], test: TestId) -> Vec<u32> {
        self.ends.parts(tests, test).flatten().copied().sorted_unstable().dedup().collect()
    }

    /// How often each function occurs in a test's distinct stacks.
    pub fn occurrences(&self, tests: &[Test], test: TestId) -> Row {
        // Deepest nodes first, so that each shared prefix is walked once however many stacks pass through it.
        let mut pending: BinaryHeap<(u32, u64)> =
            self.of_test(tests, test).into_iter().map(|node| (node, 1)).collect();
        std::iter::from_fn(|| {
            let (node, mut stacks) = pending.pop()?;
            while pending.peek().is_some_and(|next| next.0 == node) {
                stacks += pending.pop()?.1;
            }
            let node = self.tree.get(node as usize)?;
            pending.extend(node.parent.map(|parent| (parent, stacks)));
            Some((node.function, stacks))
        })
        .collect()
    }
}

/// The functions that one caller called on one receiver.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CallSet {
    /// The calling function.
    pub caller: ElementId,
    /// An index into [`CallSets::callee_sets`].
    pub callees: u32,
}

/// Calls, split by receiver.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CallSets {
    /// Distinct sets of functions, each sorted.
    pub callee_sets: Vec<Vec<ElementId>>,
    /// Each row's call sets, sorted and distinct.
    pub sets: PerRow<Vec<CallSet>>,
}

impl CallSets {
    /// The distinct call sets of a test and its shared rows, sorted by caller.
    pub fn of_test(&self, tests: &[Test], test: TestId) -> Vec<CallSet> {
        self.sets.parts(tests, test).flatten().copied().sorted_unstable().dedup().collect()
    }
}

/// Gives equal stacks and equal callee sets one id.
#[derive(Debug, Default)]
pub struct TraceInterner {
    nodes: IndexSet<StackNode, FxBuildHasher>,
    callee_sets: IndexSet<Vec<ElementId>, FxBuildHasher>,
}

impl TraceInterner {
    /// The node for `function` called from `parent`.
    pub fn node(&mut self, parent: Option<u32>, function: ElementId) -> u32 {
        self.nodes.insert_full(StackNode { parent, function }).0 as u32
    }

    /// The node at which a stack ends, given its functions outermost first.
    pub fn stack(&mut self, frames: impl IntoIterator<Item = ElementId>) -> Option<u32> {
        frames.into_iter().fold(None, |parent, function| Some(self.node(parent, function)))
    }

    /// The index of a set of callees.
    pub fn callee_set(&mut self, callees: impl IntoIterator<Item = ElementId>) -> u32 {
        self.callee_sets.insert_full(callees.into_iter().sorted_unstable().dedup().collect()).0 as u32
    }

    /// The stack tree and the callee sets.
    pub fn finish(self) -> (Vec<StackNode>, Vec<Vec<ElementId>>) {
        (self.nodes.into_iter().collect(), self.callee_sets.into_iter().collect())
    }
}
