//! Places the frames of stack traces in the ranked code.

use rustc_hash::FxHashMap;

use super::code::Code;
use crate::run::LayerKind::{Functions, Statements};
use crate::run::{ElementId, Position, TestError};
use crate::source::frames::{Frame, frames};
use crate::source::paths::is_component;
use crate::source::test_code::is_test_code;

/// A frame that lies in ranked code.
#[derive(Debug, Clone, Copy)]
pub struct TraceFrame<'a> {
    pub path: &'a str,
    pub position: Position,
    /// Nothing for top-level code.
    pub function: Option<ElementId>,
}

/// Knows which functions the failing tests ran.
pub struct Placer<'p, 'a> {
    code: &'a Code<'a>,
    ef: &'p [u32],
    by_name: FxHashMap<(&'a str, &'a str), ElementId>,
}

impl<'p, 'a> Placer<'p, 'a> {
    /// `ef` says how many failing tests ran each function.
    pub fn new(code: &'a Code<'a>, ef: &'p [u32]) -> Self {
        let ran = (0..).zip(ef).filter(|(_, ef)| **ef > 0).map(|(id, _)| (id, code.element(Functions, id)));
        let by_name = ran.map(|(id, it)| ((it.path(), it.name.rsplit('.').next().unwrap_or_default()), id));
        Self { code, ef, by_name: by_name.collect() }
    }

    /// Innermost first.
    pub fn frames(&self, trace: &str) -> impl Iterator<Item = TraceFrame<'a>> {
        frames(trace).filter_map(|frame| self.place(&frame))
    }

    pub fn frames_of(&self, error: &TestError) -> Vec<TraceFrame<'a>> {
        self.frames(if error.stack.is_empty() { &error.message } else { &error.stack }).collect()
    }

    /// Whether the code there makes an error on purpose.
    pub fn is_at_throw(&self, frame: TraceFrame<'_>) -> bool {
        let text = self.code.lines(frame.path, frame.position.0, frame.position.0).concat();
        let from_frame: String = text.chars().skip(frame.position.1.max(0) as usize).collect();
        from_frame.starts_with("new ") || from_frame.starts_with("throw ")
    }

    fn place(&self, frame: &Frame<'_>) -> Option<TraceFrame<'a>> {
        let code = self.code;
        let path =
            frame.project_paths().find_map(|path| code.known(path)).filter(|path| !is_test_code(path))?;
        let (functions, ran) = (code.locator(Functions), |id: &ElementId| self.ef[*id as usize] > 0);
        let around =
            std::iter::successors(functions.around(path, frame.position), |&id| functions.enclosing(id))
                .find(ran);
        // A trace of instrumented code has other positions, and some coverage does not say where functions end.
        let named = || self.by_name.get(&(path, frame.name)).copied();
        let before = || functions.split_at(path, frame.position).0.iter().rev().copied().find(ran);
        let function = around
            .or_else(named)
            .or_else(|| before().filter(|&id| code.element(Functions, id).end().is_none()));
        let is_placed = function.is_some()
            || code.locator(Statements).around(path, frame.position).is_some()
            || is_component(path);
        is_placed.then_some(TraceFrame { path, position: frame.position, function })
    }
}
