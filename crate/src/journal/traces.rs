//! Merges the threads' stacks and calls into one stack tree and one list of callee sets.

use rustc_hash::FxHashMap;

use super::chunk::Chunk;
use super::elements::{Counted, Elements};
use super::thread::{Journals, ThreadId};
use crate::run::{CallSet, CallSets, ElementId, PerRow, Stacks, TraceInterner};

/// One row's stacks and calls, in the run's ids.
#[derive(Default)]
pub struct RowTraces {
    stacks: Vec<u32>,
    call_sets: Vec<CallSet>,
}

impl RowTraces {
    pub fn sorted(mut self) -> Self {
        self.stacks.sort_unstable();
        self.stacks.dedup();
        self.call_sets.sort_unstable();
        self.call_sets.dedup();
        self
    }
}

pub struct TraceMerger<'a> {
    journals: &'a Journals,
    elements: &'a Elements,
    interner: TraceInterner,
    /// For each thread and node: the run's node once it is known, which is none if all its frames are left out.
    nodes: Vec<Vec<Option<Option<u32>>>>,
    /// For each thread, the call sets that it has written, by their slots.
    call_sets: Vec<FxHashMap<Box<[u64]>, Option<CallSet>>>,
}

impl<'a> TraceMerger<'a> {
    pub fn new(journals: &'a Journals, elements: &'a Elements) -> Self {
        let nodes = journals.threads.iter().map(|thread| vec![None; thread.tree.len() / 2]).collect();
        let call_sets = vec![FxHashMap::default(); journals.threads.len()];
        Self { journals, elements, interner: TraceInterner::default(), nodes, call_sets }
    }

    pub fn add(&mut self, thread: ThreadId, chunk: &Chunk, row: &mut RowTraces) {
        row.stacks.extend(chunk.stacks.iter().filter_map(|&node| self.node(thread, node as usize)));
        row.call_sets.extend(chunk.call_sets().filter_map(|slots| self.call_set(thread, slots)));
    }

    pub fn finish(self, mut rows: PerRow<RowTraces>) -> (Stacks, CallSets) {
        let (tree, callee_sets) = self.interner.finish();
        (
            Stacks { tree, ends: rows.map_mut(|row| std::mem::take(&mut row.stacks)) },
            CallSets { callee_sets, sets: rows.map_mut(|row| std::mem::take(&mut row.call_sets)) },
        )
    }

    fn function(&self, thread: ThreadId, slot: u32) -> Option<ElementId> {
        self.elements.ids(Counted::Functions, thread, slot).next()
    }

    fn call_set(&mut self, thread: ThreadId, slots: &[u64]) -> Option<CallSet> {
        if let Some(&known) = self.call_sets[thread].get(slots) {
            return known;
        }
        let (&caller, callees) = slots.split_last()?;
        let callees: Vec<_> = callees.iter().filter_map(|&slot| self.function(thread, slot as u32)).collect();
        let caller = self.function(thread, caller as u32).filter(|_| !callees.is_empty());
        let set = caller.map(|caller| CallSet { caller, callees: self.interner.callee_set(callees) });
        self.call_sets[thread].insert(slots.into(), set);
        set
    }

    /// Translates a thread's node, leaving out frames of test code. Stacks can be too deep for recursion.
    fn node(&mut self, thread: ThreadId, node: usize) -> Option<u32> {
        let tree = &self.journals.threads[thread].tree;
        let (mut unknown, mut outer) = (Vec::new(), Some(node));
        while let Some(node) = outer.filter(|&node| self.nodes[thread].get(node) == Some(&None)) {
            unknown.push(node);
            outer = usize::try_from(tree[node * 2]).ok().filter(|&parent| parent < node);
        }
        let mut translated = outer.and_then(|node| (*self.nodes[thread].get(node)?)?);
        for node in unknown.into_iter().rev() {
            if let Some(function) = self.function(thread, tree[node * 2 + 1] as u32) {
                translated = Some(self.interner.node(translated, function));
            }
            self.nodes[thread][node] = Some(translated);
        }
        translated
    }
}
