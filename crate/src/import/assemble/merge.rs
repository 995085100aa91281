//! Joins runs of the same code, such as CI shards, into one.

use enum_map::EnumMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::case::Case;
use crate::import::shard::{Part, Shard, SharedCode};
use crate::import::union::{Repeats, Union};
use crate::import::warnings;
use crate::limits::Limit;
use crate::run::LayerKind::{self, Branches, Functions, Statements};
use crate::run::{CallSet, CallSets, ElementId, Layer, PerRow, Row, Run, Stacks, TraceInterner};
use crate::warning::{Warning, WarningCode};

/// The merged id of each of a run's elements. A layer that is left out has none.
type Ids = EnumMap<LayerKind, Vec<ElementId>>;

#[derive(Default)]
struct Merger {
    case: Case,
    has_statements: bool,
    /// What has not been merged yet.
    code: SharedCode,
    /// The merged ids of each part that has been.
    part_ids: FxHashMap<u64, Vec<ElementId>>,
    unions: EnumMap<LayerKind, Union>,
    traces: TraceInterner,
    /// Files whose text or functions differ between the runs.
    changed: Vec<String>,
}

/// Merges packed shards, whose tests keep their order. Data that only some have is left out, since its absence
/// would read as zero.
#[inline(never)]
pub fn all(shards: Vec<Shard>, code: SharedCode) -> Result<Case, Limit> {
    let mut left_out = Vec::new();
    let mut is_in_all = |kind, has: fn(&Shard) -> bool| {
        let is_in_all = shards.iter().all(|shard| has(shard) || shard.case.run.tests.is_empty());
        let is_in_any = shards.iter().any(has);
        left_out.extend((is_in_any && !is_in_all).then_some(kind));
        is_in_all && is_in_any
    };
    let has_statements = is_in_all("statements", |shard| shard.parts.iter().any(|it| it.kind == Statements));
    let stacks = is_in_all("call stacks", |shard| shard.case.run.stacks.is_some()).then(Stacks::default);
    let call_sets = is_in_all("calls", |shard| shard.case.run.call_sets.is_some()).then(CallSets::default);

    let case = Run { stacks, call_sets, ..Run::default() }.into();
    let mut merger = Merger { case, has_statements, code, ..Merger::default() };
    shards.into_iter().try_for_each(|shard| merger.add(shard))?;
    let mut case = merger.finish();
    if !left_out.is_empty() {
        let message =
            format!("Only some of the merged runs have {}, so those are left out.", left_out.join(" and "));
        case.run.warnings.push(Warning::new(WarningCode::PartialMerge, message));
    }
    Ok(case)
}

impl Merger {
    fn add(&mut self, Shard { case: mut other, parts, sources }: Shard) -> Result<(), Limit> {
        let first_test = self.case.run.tests.len() as u32;
        let ids = self.add_elements(&parts)?;
        self.add_counts(&mut other.run, &ids);
        let new_id = |layer: LayerKind, id: ElementId| ids[layer].get(id as usize).copied();
        self.add_traces(&other.run, &ids[Functions]);

        let Case { run, baseline, change, experiments, faults, selection, .. } = &mut self.case;
        for mut test in other.run.tests {
            test.shared.iter_mut().for_each(|row| *row += run.shared_names.len() as u32);
            for stretch in test.order.iter_mut().flat_map(|order| &mut order.stretches) {
                stretch.statements =
                    stretch.statements.iter().filter_map(|&id| new_id(Statements, id)).collect();
                stretch.branches = stretch.branches.iter().filter_map(|&id| new_id(Branches, id)).collect();
            }
            run.tests.push(test);
        }
        run.shared_names.extend(other.run.shared_names);
        run.warnings.extend(other.run.warnings);
        for (path, text) in sources.iter().filter_map(|fingerprint| self.code.sources.remove(fingerprint)) {
            match run.sources.get(&path) {
                Some(known) => self.changed.extend((!known.lines().eq(text.lines())).then_some(path)),
                None => drop(run.sources.insert(path, text)),
            }
        }
        other.baseline.into_iter().for_each(|more| baseline.get_or_insert_default().extend(more));
        *change = change.take().or(other.change);
        if let Some(mut more) = other.experiments.filter(|_| self.has_statements) {
            more.visit_ids(|layer, id| {
                *id = layer.map_or(*id + first_test, |it| new_id(it, *id).unwrap_or(0))
            });
            experiments.get_or_insert_default().extend(more);
        }
        faults.functions.extend(other.faults.functions.iter().filter_map(|&id| new_id(Functions, id)));
        faults.numbers.extend(
            other.faults.numbers.iter().filter_map(|&(id, number)| Some((new_id(Functions, id)?, number))),
        );
        faults.statements.extend(other.faults.statements.iter().filter_map(|&id| new_id(Statements, id)));
        selection
            .extend(other.selection.renamed(|it| it.checked_add(first_test), |&id| new_id(Functions, id)));
        Ok(())
    }

    fn add_elements(&mut self, parts: &[Part]) -> Result<Ids, Limit> {
        let (mut ids, mut added) = (Ids::default(), Vec::new());
        let known_functions = self.unions[Functions].elements.len();
        // A shard's code may simply have no branches or declarations, so those are kept if statements are.
        for part in parts.iter().filter(|part| part.kind == Functions || self.has_statements) {
            if let Some(elements) = self.code.elements.remove(&part.fingerprint) {
                let (known, union) = (self.unions[part.kind].elements.len(), &mut self.unions[part.kind]);
                self.part_ids.insert(part.fingerprint, union.add(part.kind, elements, Repeats::Distinct)?);
                added.push((part, known..union.elements.len()));
            }
            ids[part.kind].extend(&self.part_ids[&part.fingerprint]);
        }
        for (part, range) in added {
            for parent in self.unions[part.kind].elements[range].iter_mut().flat_map(|it| &mut it.parent) {
                *parent = ids[Functions][(*parent + part.first_parent) as usize];
            }
        }
        // Shards may list different files, but a file that both gains and loses functions has changed.
        let (old, new) = self.unions[Functions].elements.split_at(known_functions);
        let listed: FxHashSet<_> = ids[Functions].iter().collect();
        let lost = (0..).zip(old).filter(|(id, function)| function.column.is_some() && !listed.contains(id));
        let with_lost: FxHashSet<_> = lost.map(|(_, function)| function.path()).collect();
        let with_new = new.iter().map(|function| function.path()).dedup();
        self.changed.extend(with_new.filter(|path| with_lost.contains(path)).map(String::from));
        Ok(ids)
    }

    fn add_counts(&mut self, other: &mut Run, ids: &Ids) {
        for (kind, Layer { mut matrix, .. }) in std::mem::take(&mut other.layers) {
            matrix.tests.resize_with(other.tests.len(), Row::default);
            matrix.shared.resize_with(other.shared_names.len(), Row::default);
            let renumbered = |row: &Row| {
                row.iter().filter_map(|(id, count)| Some((*ids[kind].get(id as usize)?, count))).collect()
            };
            append(&mut self.case.run.layers[kind].matrix, matrix.map(renumbered));
        }
    }

    fn add_traces(&mut self, other: &Run, ids: &[ElementId]) {
        let function = |id: ElementId| ids[id as usize];
        if let Some((merged, stacks)) = self.case.run.stacks.as_mut().zip(other.stacks.as_ref()) {
            let mut nodes: Vec<u32> = Vec::new();
            for node in &stacks.tree {
                let parent = node.parent.map(|parent| nodes[parent as usize]);
                nodes.push(self.traces.node(parent, function(node.function)));
            }
            let renumbered =
                |ends: &Vec<u32>| ends.iter().map(|&it| nodes[it as usize]).sorted_unstable().collect();
            append(&mut merged.ends, stacks.ends.map(renumbered));
        }
        if let Some((merged, calls)) = self.case.run.call_sets.as_mut().zip(other.call_sets.as_ref()) {
            let sets =
                calls.callee_sets.iter().map(|set| self.traces.callee_set(set.iter().copied().map(function)));
            let sets = sets.collect_vec();
            let renumbered =
                |it: &CallSet| CallSet { caller: function(it.caller), callees: sets[it.callees as usize] };
            let rows = calls.sets.map(|row| row.iter().map(renumbered).sorted_unstable().collect());
            append(&mut merged.sets, rows);
        }
    }

    fn finish(self) -> Case {
        let mut run = self.case.run;
        for (kind, Union { elements, .. }) in self.unions {
            let matrix = std::mem::take(&mut run.layers[kind].matrix);
            if kind == Functions || !elements.is_empty() {
                run.layers[kind] = Layer { elements, matrix };
            }
        }
        let (tree, callee_sets) = self.traces.finish();
        run.stacks = run.stacks.map(|stacks| Stacks { tree, ..stacks });
        run.call_sets = run.call_sets.map(|calls| CallSets { callee_sets, ..calls });
        let template = "The merged runs are not of the same code: they differ in {n} ({names}).";
        let changed = self.changed.iter().unique();
        run.warnings.extend(warnings::about(WarningCode::MapsDisagree, changed, "file", template));
        run.warnings = warnings::summarised(run.warnings);
        Case { run, ..self.case }
    }
}

fn append<T>(merged: &mut PerRow<T>, more: PerRow<T>) {
    merged.tests.extend(more.tests);
    merged.shared.extend(more.shared);
}
