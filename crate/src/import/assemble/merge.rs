//! Joins runs of the same code, such as CI shards, into one.

use enum_map::EnumMap;
use itertools::Itertools;

use super::union::{Repeats, Union};
use crate::case::{Case, Faults};
use crate::import::warnings;
use crate::limits::Limit;
use crate::run::LayerKind::{self, Branches, Functions, Statements};
use crate::run::{CallSet, CallSets, ElementId, Layer, PerRow, Run, Stacks, TraceInterner};
use crate::warning::{Warning, WarningCode};

type Ids = [Option<ElementId>];

struct Merger {
    case: Case,
    /// The layers that are kept.
    unions: EnumMap<LayerKind, Option<Union>>,
    traces: TraceInterner,
    /// Files whose text or functions differ between the runs.
    changed: Vec<String>,
}

/// The tests keep their order. Data that only some runs have is left out, since its absence would read as zero.
#[inline(never)]
pub fn all(mut cases: Vec<Case>) -> Result<Option<Case>, Limit> {
    if cases.len() < 2 {
        return Ok(cases.pop());
    }
    let mut partial = Vec::new();
    let mut is_in_all = |kind, has: fn(&Run) -> bool| {
        let is_in_all = cases.iter().all(|case| has(&case.run) || case.run.tests.is_empty());
        let is_in_any = cases.iter().any(|case| has(&case.run));
        partial.extend((is_in_any && !is_in_all).then_some(kind));
        is_in_all && is_in_any
    };
    let has_statements = is_in_all("statements", |run| !run.layers[Statements].is_empty());
    let stacks = is_in_all("call stacks", |run| run.stacks.is_some()).then(Stacks::default);
    let call_sets = is_in_all("calls", |run| run.call_sets.is_some()).then(CallSets::default);

    // A shard's code may simply have no branches or declarations, so those go with the statements.
    let unions = EnumMap::from_fn(|layer| (layer == Functions || has_statements).then(|| Union::of(layer)));
    let case = Run { stacks, call_sets, ..Run::default() }.into();
    let mut merger = Merger { case, unions, traces: TraceInterner::default(), changed: Vec::new() };
    for case in cases {
        merger.add(case)?;
    }
    let mut case = merger.finish();
    case.run.warnings = warnings::summarised(case.run.warnings);
    if !partial.is_empty() {
        let message =
            format!("Only some of the merged runs have {}, so those are left out.", partial.join(" and "));
        case.run.warnings.push(Warning::new(WarningCode::PartialMerge, message));
    }
    Ok(Some(case))
}

impl Merger {
    fn add(&mut self, mut other: Case) -> Result<(), Limit> {
        let run = std::mem::take(&mut other.run);
        let first_test = self.case.run.tests.len() as u32;
        let ids = self.add_run(run)?;
        let new_id = |layer: LayerKind, id: ElementId| *ids[layer].get(id as usize)?;

        let Case { baseline, change, experiments, faults, selection, .. } = &mut self.case;
        if let Some(more) = other.baseline {
            baseline.get_or_insert_default().extend(more);
        }
        *change = change.take().or(other.change);
        if let Some(mut more) = other.experiments.filter(|_| self.unions[Statements].is_some()) {
            more.visit_ids(|layer, id| {
                *id = layer.map_or(*id + first_test, |layer| new_id(layer, *id).unwrap_or_default())
            });
            experiments.get_or_insert_default().extend(more);
        }
        faults.extend(Faults {
            functions: other.faults.functions.iter().filter_map(|&id| new_id(Functions, id)).collect(),
            statements: other.faults.statements.iter().filter_map(|&id| new_id(Statements, id)).collect(),
        });
        selection.extend(
            other.selection.renamed(|test| test.checked_add(first_test), |&id| new_id(Functions, id)),
        );
        Ok(())
    }

    /// Gives the new id of each element.
    fn add_run(&mut self, mut other: Run) -> Result<EnumMap<LayerKind, Vec<Option<ElementId>>>, Limit> {
        let known = self.unions[Functions].as_ref().map_or(0, |union| union.elements.len());
        let mut ids = EnumMap::<LayerKind, Vec<Option<ElementId>>>::default();
        for (kind, mut layer) in other.layers {
            let Some(union) = &mut self.unions[kind] else { continue };
            layer.matrix.tests.resize_with(other.tests.len(), Default::default);
            layer.matrix.shared.resize_with(other.shared_names.len(), Default::default);
            let functions = (kind != Functions).then_some(&*ids[Functions]);
            ids[kind] = add_layer(&mut self.case.run.layers[kind], union, layer, functions)?;
        }
        self.note_moved_functions(known, &ids[Functions]);
        self.add_traces(other.stacks, other.call_sets, &ids[Functions]);

        let run = &mut self.case.run;
        for test in &mut other.tests {
            test.shared.iter_mut().for_each(|row| *row += run.shared_names.len() as u32);
            for stretch in test.order.iter_mut().flat_map(|order| &mut order.stretches) {
                for (layer, ran) in [(Statements, &mut stretch.statements), (Branches, &mut stretch.branches)]
                {
                    *ran = ran.iter().filter_map(|&id| *ids[layer].get(id as usize)?).collect();
                }
            }
        }
        run.tests.extend(other.tests);
        run.shared_names.extend(other.shared_names);
        for (path, text) in other.sources {
            match run.sources.get(&path) {
                Some(known) if !known.lines().eq(text.lines()) => self.changed.push(path),
                Some(_) => {}
                None => drop(run.sources.insert(path, text)),
            }
        }
        run.warnings.extend(other.warnings);
        Ok(ids)
    }

    /// Shards may list different files, but new functions in a known file mean that its code differs.
    fn note_moved_functions(&mut self, known: usize, ids: &Ids) {
        let Some(functions) = &self.unions[Functions] else { return };
        let (old, new) = functions.elements.split_at(known);
        let shared: rustc_hash::FxHashSet<_> = ids.iter().flatten().collect();
        let lost = (0..).zip(old).filter(|(id, function)| function.column.is_some() && !shared.contains(id));
        let files_with_lost: rustc_hash::FxHashSet<&str> =
            lost.map(|(_, function)| function.path()).collect();
        let moved =
            new.iter().map(|function| function.path()).dedup().filter(|path| files_with_lost.contains(path));
        self.changed.extend(moved.map(String::from));
    }

    fn add_traces(&mut self, stacks: Option<Stacks>, calls: Option<CallSets>, ids: &Ids) {
        let function = |id: ElementId| ids[id as usize].unwrap_or_default();
        if let Some((merged, stacks)) = self.case.run.stacks.as_mut().zip(stacks) {
            let mut nodes: Vec<u32> = Vec::new();
            for node in &stacks.tree {
                let parent = node.parent.map(|parent| nodes[parent as usize]);
                nodes.push(self.traces.node(parent, function(node.function)));
            }
            let renumbered =
                |ends: &Vec<u32>| ends.iter().map(|&end| nodes[end as usize]).sorted_unstable().collect();
            append(&mut merged.ends, stacks.ends.map(renumbered));
        }
        if let Some((merged, calls)) = self.case.run.call_sets.as_mut().zip(calls) {
            let intern =
                |callees: &Vec<ElementId>| self.traces.callee_set(callees.iter().map(|&id| function(id)));
            let sets = calls.callee_sets.iter().map(intern).collect_vec();
            let renumbered =
                |set: &CallSet| CallSet { caller: function(set.caller), callees: sets[set.callees as usize] };
            append(
                &mut merged.sets,
                calls.sets.map(|row| row.iter().map(renumbered).sorted_unstable().collect()),
            );
        }
    }

    fn finish(self) -> Case {
        let mut run = self.case.run;
        for (layer, union) in run.layers.values_mut().zip(self.unions.into_values()) {
            layer.elements = union.map(|union| union.elements).unwrap_or_default();
        }
        run.layers
            .iter_mut()
            .filter(|(kind, layer)| *kind != Functions && layer.is_empty())
            .for_each(|(_, layer)| *layer = Layer::default());
        let (tree, callee_sets) = self.traces.finish();
        run.stacks = run.stacks.map(|stacks| Stacks { tree, ..stacks });
        run.call_sets = run.call_sets.map(|calls| CallSets { callee_sets, ..calls });
        let changed = self.changed.iter().map(String::as_str).unique().collect_vec();
        let template = "The merged runs are not of the same code: they differ in {n} ({names}).";
        run.warnings.extend(warnings::about(WarningCode::MapsDisagree, &changed, "file", template));
        Case { run, ..self.case }
    }
}

/// Gives the new id of each of the layer's elements. Parents are among `functions`, or in the layer itself.
fn add_layer(
    merged: &mut Layer,
    union: &mut Union,
    layer: Layer,
    functions: Option<&Ids>,
) -> Result<Vec<Option<ElementId>>, Limit> {
    let known = union.elements.len();
    let ids = union.add(layer.elements, Repeats::Distinct)?;
    for element in &mut union.elements[known..] {
        element.parent = element.parent.and_then(|parent| functions.unwrap_or(&ids)[parent as usize]);
    }
    let mut matrix = layer.matrix;
    append(&mut merged.matrix, matrix.map_mut(|row| std::mem::take(row).renumbered(&ids)));
    Ok(ids)
}

fn append<T>(merged: &mut PerRow<T>, more: PerRow<T>) {
    merged.tests.extend(more.tests);
    merged.shared.extend(more.shared);
}
