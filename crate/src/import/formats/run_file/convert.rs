//! From a run file's records to a [`Run`], checking every index on the way.

use itertools::Itertools;

use super::bounded::Rows;
use super::schema::{ElementRecord, RowRecord, RunFile};
use crate::import::error::ReadError;
use crate::limits::Limit;
use crate::run::{
    CallSet, Calls, Element, Layer, Matrix, PerRow, Run, Stacks, Test, TestError, TraceInterner,
};

pub fn into_run(file: RunFile<Rows>) -> Result<Run, ReadError> {
    Limit::Elements.check((file.functions.len() + file.statements.len()) as u64)?;
    let mut rows = PerRow { tests: file.tests.0, shared: file.shared.unwrap_or_default().0 };
    let (functions, statements) = elements(file.functions, file.statements)?;
    let (stacks, calls) = traces(&rows, &file.stack_tree, file.callee_sets, functions.len())?;

    let calls_matrix = rows.map_mut(|row| std::mem::take(&mut row.counts.0));
    let functions = layer("function", functions, calls_matrix, file.faults)?;
    let mut statement_matrix = rows.map_mut(|row| row.statement_counts.take().unwrap_or_default().0);
    if statements.is_empty() && statement_matrix.iter().all(|row| row.is_empty()) {
        statement_matrix = Matrix::default();
    }
    let statements = layer("statement", statements, statement_matrix, file.faulty_statements)?;

    let shared_names: Vec<_> = rows.shared.into_iter().map(|row| row.name).collect();
    let tests = rows.tests.into_iter().map(|row| test(row, shared_names.len())).try_collect()?;
    let (sources, baseline, warnings) = (file.sources, file.baseline, file.warnings);
    let selection = file.selection.unwrap_or_default();
    Ok(Run {
        tests,
        shared_names,
        functions,
        statements,
        stacks,
        calls,
        sources,
        baseline,
        selection,
        warnings,
    })
}

fn checked(kind: &str, index: u32, count: usize) -> Result<u32, ReadError> {
    if (index as usize) < count {
        return Ok(index);
    }
    Err(ReadError::Malformed(format!("it refers to {kind} {index}, but lists {count} (they count from 0)")))
}

fn elements(
    functions: Vec<ElementRecord>,
    statements: Vec<ElementRecord>,
) -> Result<(Vec<Element>, Vec<Element>), ReadError> {
    if let Some(index) = functions.iter().position(|function| function.name.is_none()) {
        return Err(ReadError::Malformed(format!("function {index} has no name")));
    }
    for parent in functions.iter().chain(&statements).filter_map(|element| element.parent) {
        checked("function", parent, functions.len())?;
    }
    let functions = functions.into_iter().map(|function| function.into_element("")).collect_vec();
    check_no_cycle(&functions)?;
    let statements = statements.into_iter().map(|statement| {
        let name = statement.parent.map_or("(top level)", |parent| &functions[parent as usize].name);
        statement.into_element(name)
    });
    let statements = statements.collect();
    Ok((functions, statements))
}

/// Everything downstream walks up parents, and relies on getting to the top.
fn check_no_cycle(functions: &[Element]) -> Result<(), ReadError> {
    let mut first_reached_from = vec![None; functions.len()];
    for start in 0..functions.len() {
        let mut at = Some(start);
        while let Some(function) = at.filter(|&function| first_reached_from[function].is_none()) {
            first_reached_from[function] = Some(start);
            at = functions[function].parent.map(|parent| parent as usize);
        }
        if let Some(function) = at.filter(|&function| first_reached_from[function] == Some(start)) {
            return Err(ReadError::Malformed(format!("function {function} is inside itself")));
        }
    }
    Ok(())
}

fn layer(kind: &str, elements: Vec<Element>, matrix: Matrix, faults: Vec<u32>) -> Result<Layer, ReadError> {
    for element in matrix.iter().filter_map(|row| row.elements().last()).chain(faults.iter().copied()) {
        checked(kind, element, elements.len())?;
    }
    Ok(Layer { elements, matrix, faults })
}

fn test(row: RowRecord, shared_rows: usize) -> Result<Test, ReadError> {
    let RowRecord { name, outcome, file, error, flaky, hook, shared, truncated, .. } = row;
    let outcome = outcome.ok_or_else(|| ReadError::Malformed(format!("test \"{name}\" has no outcome")))?;
    let shared =
        shared.into_iter().unique().map(|row| checked("shared row", row, shared_rows)).try_collect()?;
    let error = error.map(|error| {
        Box::new(TestError {
            message: error.message.unwrap_or_default(),
            stack: error.stack.unwrap_or_default(),
        })
    });
    Ok(Test { name, outcome, file, error, flaky, hook, shared, truncated })
}

/// Interns the plain and the compact forms together, so that a stack written both ways counts once.
fn traces(
    rows: &PerRow<RowRecord>,
    tree: &[(i64, u32)],
    callee_sets: Vec<Vec<u32>>,
    function_count: usize,
) -> Result<(Option<Stacks>, Option<Calls>), ReadError> {
    let function = |index: u32| checked("function", index, function_count);
    let functions =
        |indexes: &[u32]| indexes.iter().map(|&index| function(index)).collect::<Result<Vec<_>, _>>();
    let look_up =
        |kind, index: u32, ids: &[u32]| checked(kind, index, ids.len()).map(|index| ids[index as usize]);
    let mut interner = TraceInterner::default();

    let mut nodes = Vec::new();
    for &(parent, frame) in tree {
        let parent = (parent >= 0)
            .then(|| look_up("earlier stack node", parent.try_into().unwrap_or(u32::MAX), &nodes));
        nodes.push(interner.node(parent.transpose()?, function(frame)?));
    }
    let sets: Vec<_> =
        callee_sets.iter().map(|set| functions(set).map(|set| interner.callee_set(set))).try_collect()?;

    let ends = rows.try_map(|row| {
        let mut ends: Vec<_> = row
            .stack_nodes
            .iter()
            .flatten()
            .map(|&node| look_up("stack node", node, &nodes))
            .try_collect()?;
        for stack in row.stacks.iter().flatten() {
            ends.extend(interner.stack(functions(stack)?));
        }
        Ok::<_, ReadError>(ends.into_iter().sorted_unstable().dedup().collect())
    })?;
    let call_sets = rows.try_map(|row| {
        let mut used = Vec::new();
        for &(caller, set) in row.call_sets.iter().flatten() {
            used.push(CallSet { caller: function(caller)?, callees: look_up("callee set", set, &sets)? });
        }
        let calls = row.calls.iter().flatten().sorted_unstable().collect_vec();
        for on_one_receiver in calls.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let callees = functions(&on_one_receiver.iter().map(|call| call.2).collect_vec())?;
            used.push(CallSet {
                caller: function(on_one_receiver[0].1)?,
                callees: interner.callee_set(callees),
            });
        }
        Ok::<_, ReadError>(used.into_iter().sorted_unstable().dedup().collect())
    })?;

    let (tree, callee_sets) = interner.finish();
    let has_stacks = rows.iter().any(|row| row.stacks.is_some() || row.stack_nodes.is_some());
    let has_calls = rows.iter().any(|row| row.calls.is_some() || row.call_sets.is_some());
    Ok((
        has_stacks.then_some(Stacks { tree, ends }),
        has_calls.then_some(Calls { callee_sets, sets: call_sets }),
    ))
}
