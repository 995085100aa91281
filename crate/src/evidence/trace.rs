//! Places the frames of failing tests' stack traces in the ranked code.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::code::Code;
use crate::run::LayerKind::{Functions, Statements};
use crate::run::{ElementId, Position, Test};
use crate::source::frames::{Frame, frames};
use crate::source::test_code::is_test_code;

/// A frame that lies in ranked code.
#[derive(Debug, Clone, Copy)]
pub struct TraceFrame<'a> {
    pub path: &'a str,
    pub position: Position,
    /// Nothing for top-level code.
    pub function: Option<ElementId>,
}

/// Each test's frames, innermost first. `ef` says which functions a failing test ran.
pub fn read<'a>(
    code: &Code<'a>,
    tests: impl Iterator<Item = &'a Test>,
    ef: &[u32],
) -> Vec<Vec<TraceFrame<'a>>> {
    let ran = (0..).zip(ef).filter(|(_, ef)| **ef > 0).map(|(id, _)| (id, code.element(Functions, id)));
    let by_name: FxHashMap<_, _> =
        ran.map(|(id, it)| ((it.path(), it.name.rsplit('.').next().unwrap_or_default()), id)).collect();
    let placed = |frame: Frame<'_>| {
        let known = |path| {
            [Functions, Statements].into_iter().find_map(|layer| {
                Some(code.element(layer, *code.locator(layer).in_file(path).first()?).path())
            })
        };
        let path = frame.project_paths().find_map(known).filter(|path| !is_test_code(path))?;
        let (functions, ran) = (code.locator(Functions), |id: &ElementId| ef[*id as usize] > 0);
        let around =
            std::iter::successors(functions.around(path, frame.position), |&id| functions.enclosing(id))
                .find(ran);
        // A trace of instrumented code has other positions, and some coverage does not say where functions end.
        let named = || by_name.get(&(path, frame.name)).copied();
        let before = || functions.split_at(path, frame.position).0.iter().rev().copied().find(ran);
        let function = around
            .or_else(named)
            .or_else(|| before().filter(|&id| code.element(Functions, id).end().is_none()));
        let is_placed = function.is_some() || code.locator(Statements).around(path, frame.position).is_some();
        is_placed.then_some(TraceFrame { path, position: frame.position, function })
    };
    let errors = tests.filter_map(|test| test.error.as_ref());
    errors
        .map(|error| {
            frames(if error.stack.is_empty() { &error.message } else { &error.stack })
                .filter_map(placed)
                .collect_vec()
        })
        .collect()
}
