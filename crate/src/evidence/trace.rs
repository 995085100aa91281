//! The signal from stack traces: the nearer a function is to where the error was thrown, the more suspicious.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Evidence, Gathered};
use crate::case::{Coverage, Weights};
use crate::run::{Element, ElementId, Level, TestId};
use crate::source::frames::{Frame, frames};
use crate::source::test_code::is_test_code;

/// Each element's best place in any failing test's trace, from 1, counting only the code that is ranked.
struct Depths(FxHashMap<ElementId, usize>);

pub fn gather<'a>(analysis: &'a crate::case::Analysis, ranked: Coverage<'a>) -> Gathered<'a> {
    let functions = analysis.coverage(Level::Function, Weights::Calls).ok()?;
    let by_file = functions.included().into_group_map_by(|&id| functions.elements()[id as usize].path());
    let mut depths = FxHashMap::default();
    for &test in ranked.failing() {
        let Some(error) = &analysis.run().tests[test as usize].error else { continue };
        let trace = if error.stack.is_empty() { &error.message } else { &error.stack };
        let traced = frames(trace).filter_map(|frame| {
            let in_file = frame.project_paths().find_map(|path| by_file.get(path))?;
            function_at(&frame, in_file, &functions, test)
        });
        let traced = traced.filter(|&id| !is_test_code(functions.elements()[id as usize].path()));
        let traced = traced
            .filter_map(|id| if ranked.level() == Level::File { analysis.file_of(id) } else { Some(id) });
        for (depth, id) in (1..).zip(traced.unique()) {
            depths.entry(id).and_modify(|best| *best = depth.min(*best)).or_insert(depth);
        }
    }
    if ranked.level() == Level::Statement {
        let statements = (0..).zip(ranked.elements());
        depths =
            statements.filter_map(|(id, statement)| Some((id, *depths.get(&statement.parent?)?))).collect();
    }
    (!depths.is_empty()).then(|| Box::new(Depths(depths)) as _)
}

/// The innermost function around a frame's place. Failing that, as when the trace is of instrumented code, one
/// with the frame's name. Failing that, the last one to start before it whose end is unknown.
fn function_at(
    frame: &Frame<'_>,
    in_file: &[ElementId],
    coverage: &Coverage<'_>,
    test: TestId,
) -> Option<ElementId> {
    let function = |id: ElementId| &coverage.elements()[id as usize];
    let last_to_start = |fits: &dyn Fn(&Element) -> bool| {
        let fitting =
            in_file.iter().copied().filter(|&id| fits(function(id)) && coverage.count(test, id) > 0);
        fitting.max_by_key(|&id| function(id).start())
    };
    let is_before = |function: &Element| function.start().is_some_and(|start| start <= frame.position);
    let is_named = |function: &Element| function.name.rsplit('.').next() == Some(frame.name);
    last_to_start(&|function| is_before(function) && function.end() >= Some(frame.position))
        .or_else(|| last_to_start(&is_named))
        .or_else(|| last_to_start(&|function| is_before(function) && function.end().is_none()))
}

impl Evidence for Depths {
    fn value(&self, element: ElementId) -> f64 {
        self.0.get(&element).map_or(1.0, |&depth| 1.0 + 1.0 / depth as f64)
    }

    fn text(&self, element: ElementId) -> String {
        match self.0.get(&element) {
            None => "not in the stack trace".into(),
            Some(1) => "at the top of the stack trace".into(),
            Some(depth) => format!("in the stack trace, {} below the top", depth - 1),
        }
    }
}
