//! Joins runs of the same code, such as CI shards, into one.

use itertools::Itertools;

use super::union::{Repeats, Union};
use crate::import::warnings;
use crate::limits::Limit;
use crate::run::{CallSet, Calls, ElementId, Layer, Level, PerRow, Run, Selection, Stacks, TraceInterner};
use crate::warning::{Warning, WarningCode};

type Ids = [Option<ElementId>];

struct Merger {
    run: Run,
    functions: Union,
    statements: Union,
    traces: TraceInterner,
    /// Files whose text or functions differ between the runs.
    changed: Vec<String>,
}

/// The tests keep their order. Data that only some runs have is left out, since its absence would read as zero.
#[inline(never)]
pub fn all(mut runs: Vec<Run>) -> Result<Option<Run>, Limit> {
    if runs.len() < 2 {
        return Ok(runs.pop());
    }
    let mut partial = Vec::new();
    let mut is_in_all = |kind, has: fn(&Run) -> bool| {
        let is_in_all = runs.iter().all(|run| has(run) || run.tests.is_empty());
        let is_in_any = runs.iter().any(has);
        partial.extend((is_in_any && !is_in_all).then_some(kind));
        is_in_all && is_in_any
    };
    let has_statements = is_in_all("statements", |run| !run.statements.elements.is_empty());
    let stacks = is_in_all("call stacks", |run| run.stacks.is_some()).then(Stacks::default);
    let calls = is_in_all("calls", |run| run.calls.is_some()).then(Calls::default);

    let (functions, statements) = (Union::of(Level::Function), Union::of(Level::Statement));
    let run = Run { stacks, calls, ..Run::default() };
    let mut merger =
        Merger { run, functions, statements, traces: TraceInterner::default(), changed: Vec::new() };
    for run in runs {
        merger.add(run, has_statements)?;
    }
    let mut run = merger.finish();
    run.warnings = warnings::summarised(run.warnings);
    if !partial.is_empty() {
        let message =
            format!("Only some of the merged runs have {}, so those are left out.", partial.join(" and "));
        run.warnings.push(Warning::new(WarningCode::PartialMerge, message));
    }
    Ok(Some(run))
}

impl Merger {
    fn add(&mut self, mut other: Run, has_statements: bool) -> Result<(), Limit> {
        let (first_test, first_shared) = (self.run.tests.len() as u32, self.run.shared_names.len() as u32);
        let known = self.functions.elements.len();
        let ids = add_layer(&mut self.run.functions, &mut self.functions, other.functions, None)?;
        if has_statements {
            add_layer(&mut self.run.statements, &mut self.statements, other.statements, Some(&ids))?;
        }
        self.note_moved_functions(known, &ids);
        self.add_traces(other.stacks, other.calls, &ids);

        other.tests.iter_mut().flat_map(|test| &mut test.shared).for_each(|row| *row += first_shared);
        self.run.tests.extend(other.tests);
        self.run.shared_names.extend(other.shared_names);
        for (path, text) in other.sources {
            match self.run.sources.get(&path) {
                Some(known) if !known.lines().eq(text.lines()) => self.changed.push(path),
                Some(_) => {}
                None => drop(self.run.sources.insert(path, text)),
            }
        }
        if let Some(titles) = other.baseline {
            self.run.baseline.get_or_insert_default().extend(titles);
        }
        add_selection(&mut self.run.selection, other.selection, first_test, &ids);
        self.run.warnings.extend(other.warnings);
        Ok(())
    }

    /// Shards may list different files, but new functions in a known file mean that its code differs.
    fn note_moved_functions(&mut self, known: usize, ids: &Ids) {
        let (old, new) = self.functions.elements.split_at(known);
        let shared: rustc_hash::FxHashSet<_> = ids.iter().flatten().collect();
        let lost = (0..).zip(old).filter(|(id, function)| function.column.is_some() && !shared.contains(id));
        let files_with_lost: rustc_hash::FxHashSet<&str> =
            lost.map(|(_, function)| function.path()).collect();
        let moved =
            new.iter().map(|function| function.path()).dedup().filter(|path| files_with_lost.contains(path));
        self.changed.extend(moved.map(String::from));
    }

    fn add_traces(&mut self, stacks: Option<Stacks>, calls: Option<Calls>, ids: &Ids) {
        let function = |id: ElementId| ids[id as usize].unwrap_or_default();
        if let Some((merged, stacks)) = self.run.stacks.as_mut().zip(stacks) {
            let mut nodes: Vec<u32> = Vec::new();
            for node in &stacks.tree {
                let parent = node.parent.map(|parent| nodes[parent as usize]);
                nodes.push(self.traces.node(parent, function(node.function)));
            }
            let renumbered =
                |ends: &Vec<u32>| ends.iter().map(|&end| nodes[end as usize]).sorted_unstable().collect();
            append(&mut merged.ends, stacks.ends.map(renumbered));
        }
        if let Some((merged, calls)) = self.run.calls.as_mut().zip(calls) {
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

    fn finish(self) -> Run {
        let mut run = self.run;
        (run.functions.elements, run.statements.elements) =
            (self.functions.elements, self.statements.elements);
        let (tree, callee_sets) = self.traces.finish();
        run.stacks = run.stacks.map(|stacks| Stacks { tree, ..stacks });
        run.calls = run.calls.map(|calls| Calls { callee_sets, ..calls });
        let changed = self.changed.iter().map(String::as_str).unique().collect_vec();
        let template = "The merged runs are not of the same code: they differ in {n} ({names}).";
        run.warnings.extend(warnings::about(WarningCode::MapsDisagree, &changed, "file", template));
        run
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
    let faults = layer.faults.iter().filter_map(|&fault| ids[fault as usize]);
    merged.faults = merged.faults.drain(..).chain(faults).sorted_unstable().dedup().collect();
    let mut matrix = layer.matrix;
    append(&mut merged.matrix, matrix.map_mut(|row| std::mem::take(row).renumbered(&ids)));
    Ok(ids)
}

fn append<T>(merged: &mut PerRow<T>, more: PerRow<T>) {
    merged.tests.extend(more.tests);
    merged.shared.extend(more.shared);
}

/// A failure group's number means nothing once there are other failures, so it is dropped.
fn add_selection(merged: &mut Selection, mut more: Selection, first_test: u32, functions: &Ids) {
    let overridden = more.outcomes.iter_mut().map(|change| &mut change.test);
    for test in more.focus.iter_mut().chain(&mut more.set_aside).chain(&mut more.restored).chain(overridden) {
        *test = test.saturating_add(first_test);
    }
    merged.focus.extend(more.focus);
    merged.set_aside.extend(more.set_aside);
    merged.restored.extend(more.restored);
    merged.outcomes.extend(more.outcomes);
    merged.ignore_baseline |= more.ignore_baseline;
    merged
        .cleared_functions
        .extend(more.cleared_functions.iter().filter_map(|&id| *functions.get(id as usize)?));
    for (patterns, more) in [
        (&mut merged.exclude, more.exclude),
        (&mut merged.exclude_tests, more.exclude_tests),
        (&mut merged.failing, more.failing),
        (&mut merged.cleared_files, more.cleared_files),
    ] {
        *patterns = patterns.drain(..).chain(more).unique().collect();
    }
}
