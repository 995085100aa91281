//! Puts the tests of several cases in one, and takes tests out again.

use enum_map::EnumMap;
use itertools::Itertools;

use crate::case::Case;
use crate::run::LayerKind::{self, Branches, Functions, Statements};
use crate::run::{
    CallSet, CallSets, Element, ElementId, Layer, PerRow, Row, Run, Stacks, TestId, TraceInterner,
};

/// The joined id of each of a run's elements, if it has one.
pub type Ids = EnumMap<LayerKind, Vec<Option<ElementId>>>;

/// A case that is being put together. It gets its elements last.
pub struct Joiner {
    pub case: Case,
    traces: TraceInterner,
}

impl Joiner {
    /// Stacks and calls are kept only if asked for, and then every case must have them.
    pub fn new(has_stacks: bool, has_calls: bool) -> Self {
        let (stacks, call_sets) = (has_stacks.then(Stacks::default), has_calls.then(CallSets::default));
        Self { case: Run { stacks, call_sets, ..Run::default() }.into(), traces: TraceInterner::default() }
    }

    /// Adds all that a case holds, except its elements and sources.
    pub fn append(&mut self, mut other: Case, ids: &Ids) {
        let first_test = self.case.run.tests.len() as TestId;
        let new_id = |layer: LayerKind, id: ElementId| *ids[layer].get(id as usize)?;
        let new_ids = |layer, old: &[ElementId]| old.iter().filter_map(|&id| new_id(layer, id)).collect();
        self.append_counts(&mut other.run, ids);
        self.append_traces(&other.run, &ids[Functions]);

        let Case { run, baseline, change, experiments, circumstances, faults, selection, .. } =
            &mut self.case;
        for mut test in other.run.tests {
            test.shared.iter_mut().for_each(|row| *row += run.shared_names.len() as u32);
            for stretch in test.order.iter_mut().flat_map(|order| &mut order.stretches) {
                stretch.statements = new_ids(Statements, &stretch.statements);
                stretch.branches = new_ids(Branches, &stretch.branches);
            }
            run.tests.push(test);
        }
        run.shared_names.extend(other.run.shared_names);
        run.warnings.extend(other.run.warnings);
        other.baseline.into_iter().for_each(|more| baseline.get_or_insert_default().extend(more));
        *change = change.take().or(other.change);
        circumstances.extend(other.circumstances);
        if let Some(mut more) = other.experiments.filter(|_| !ids[Statements].is_empty()) {
            more.visit_ids(|layer, id| {
                *id = layer.map_or(*id + first_test, |it| new_id(it, *id).unwrap_or(0))
            });
            experiments.get_or_insert_default().extend(more);
        }
        let function = |&id: &ElementId| new_id(Functions, id);
        faults.functions.extend(other.faults.functions.iter().filter_map(function));
        faults.numbers.extend(other.faults.numbers.iter().filter_map(|(id, n)| Some((function(id)?, *n))));
        faults.statements.extend(other.faults.statements.iter().filter_map(|&id| new_id(Statements, id)));
        selection.extend(other.selection.renamed(
            |id| id.checked_add(first_test),
            function,
            |line| Some(line.clone()),
        ));
    }

    fn append_counts(&mut self, other: &mut Run, ids: &Ids) {
        for (kind, Layer { mut matrix, .. }) in std::mem::take(&mut other.layers) {
            matrix.tests.resize_with(other.tests.len(), Row::default);
            matrix.shared.resize_with(other.shared_names.len(), Row::default);
            append(&mut self.case.run.layers[kind].matrix, matrix.map(|row| row.renumbered(&ids[kind])));
        }
    }

    fn append_traces(&mut self, other: &Run, ids: &[Option<ElementId>]) {
        let function = |id: ElementId| ids[id as usize];
        if let Some((joined, stacks)) = self.case.run.stacks.as_mut().zip(other.stacks.as_ref()) {
            let mut nodes: Vec<Option<u32>> = Vec::new();
            for node in &stacks.tree {
                let parent = node.parent.and_then(|parent| nodes[parent as usize]);
                nodes.push(function(node.function).map(|id| self.traces.node(parent, id)).or(parent));
            }
            let renumbered = |ends: &Vec<u32>| {
                ends.iter().filter_map(|&end| nodes[end as usize]).sorted_unstable().dedup().collect()
            };
            append(&mut joined.ends, stacks.ends.map(renumbered));
        }
        if let Some((joined, calls)) = self.case.run.call_sets.as_mut().zip(other.call_sets.as_ref()) {
            let intern =
                |set: &Vec<ElementId>| self.traces.callee_set(set.iter().filter_map(|&id| function(id)));
            let sets = calls.callee_sets.iter().map(intern).collect_vec();
            let renumbered = |it: &CallSet| {
                Some(CallSet { caller: function(it.caller)?, callees: sets[it.callees as usize] })
            };
            let rows =
                calls.sets.map(|row| row.iter().filter_map(renumbered).sorted_unstable().dedup().collect());
            append(&mut joined.sets, rows);
        }
    }

    pub fn finish(self, elements: EnumMap<LayerKind, Vec<Element>>) -> Case {
        let mut run = self.case.run;
        for (kind, elements) in elements {
            let matrix = std::mem::take(&mut run.layers[kind].matrix);
            if kind == Functions || !elements.is_empty() {
                run.layers[kind] = Layer { elements, matrix };
            }
        }
        let (tree, callee_sets) = self.traces.finish();
        run.stacks = run.stacks.map(|stacks| Stacks { tree, ..stacks });
        run.call_sets = run.call_sets.map(|calls| CallSets { callee_sets, ..calls });
        Case { run, ..self.case }
    }
}

fn append<T>(joined: &mut PerRow<T>, more: PerRow<T>) {
    joined.tests.extend(more.tests);
    joined.shared.extend(more.shared);
}

/// Keeps the tests and shared rows at these positions, in this order.
pub fn keep(Case { run, selection, experiments, .. }: &mut Case, kept: &PerRow<usize>) {
    fn pick<T: Default>(values: &mut Vec<T>, kept: &[usize]) {
        *values = kept.iter().filter_map(|&at| values.get_mut(at).map(std::mem::take)).collect();
    }
    fn pick_rows<T: Default>(rows: &mut PerRow<T>, kept: &PerRow<usize>) {
        pick(&mut rows.tests, &kept.tests);
        pick(&mut rows.shared, &kept.shared);
    }
    let new_ids = |kept: &[usize]| kept.iter().map(|&old| old as u32).zip(0..).collect();
    let [tests, shared]: [rustc_hash::FxHashMap<u32, u32>; 2] = [new_ids(&kept.tests), new_ids(&kept.shared)];
    *selection =
        selection.renamed(|id| tests.get(id).copied(), |&function| Some(function), |line| Some(line.clone()));
    // Experiments cannot be told apart by test, so they go if they involve one that goes.
    let mut is_whole = true;
    if let Some(experiments) = experiments {
        experiments.visit_ids(|layer, id| match (layer, tests.get(id)) {
            (Some(_), _) => {}
            (None, Some(new)) => *id = *new,
            (None, None) => is_whole = false,
        });
    }
    experiments.take_if(|_| !is_whole);

    pick(&mut run.tests, &kept.tests);
    pick(&mut run.shared_names, &kept.shared);
    for test in &mut run.tests {
        test.shared = test.shared.iter().filter_map(|row| shared.get(row).copied()).collect();
    }
    run.layers.values_mut().for_each(|layer| pick_rows(&mut layer.matrix, kept));
    run.stacks.iter_mut().for_each(|stacks| pick_rows(&mut stacks.ends, kept));
    run.call_sets.iter_mut().for_each(|calls| pick_rows(&mut calls.sets, kept));
}
