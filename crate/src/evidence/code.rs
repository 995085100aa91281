//! Finds a run's code by place. It is built once, whichever failures are weighed.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use crate::run::{Element, ElementId, LayerKind, Locator, Position, Run};
use crate::source::comments::is_code;

/// The most lines of one suspect.
pub const MOST_LINES: u32 = 5;
/// In bytes. Longer lines are cut, since a minified file has all its statements on one.
const LONGEST_LINE: usize = 500;

/// A run's elements and source text by place.
pub struct Code<'a> {
    run: &'a Run,
    /// In the order of the layers.
    locators: Vec<Locator<'a>>,
    /// Each file's text, and where its lines start.
    sources: FxHashMap<&'a str, (&'a str, OnceCell<Vec<usize>>)>,
}

impl<'a> Code<'a> {
    /// Indexes the elements now, and a file's lines when they are first needed.
    pub fn of(run: &'a Run) -> Self {
        let sources = run
            .sources
            .iter()
            .map(|(path, text)| (path.as_str(), (text.as_str(), OnceCell::new())))
            .collect();
        Self {
            run,
            locators: run.layers.values().map(|layer| Locator::of(&layer.elements)).collect(),
            sources,
        }
    }

    /// One element.
    pub fn element(&self, layer: LayerKind, id: ElementId) -> &'a Element {
        &self.run.layers[layer].elements[id as usize]
    }

    /// A layer's elements by place.
    pub fn locator(&self, layer: LayerKind) -> &Locator<'a> {
        &self.locators[layer as usize]
    }

    /// The run's own copy of a path, if it has code or text of that file.
    pub fn known(&self, path: &str) -> Option<&'a str> {
        let in_layer = |layer| Some(self.element(layer, *self.locator(layer).in_file(path).first()?).path());
        let recorded = [LayerKind::Functions, LayerKind::Statements].into_iter().find_map(in_layer);
        recorded.or_else(|| self.sources.get_key_value(path).map(|(path, _)| *path))
    }

    /// Whether any statement of a file is counted.
    pub fn has_statements(&self, path: &str) -> bool {
        !self.locator(LayerKind::Statements).in_file(path).is_empty()
    }

    /// Where a line's text begins.
    pub fn start_of(&self, path: &str, line: u32) -> Position {
        (line, indentation(&self.lines(path, line, line).concat()))
    }

    /// Some lines of a file, or as many of them as the run has.
    pub fn lines(&self, path: &str, first: u32, last: u32) -> Vec<&'a str> {
        let Some((text, starts)) = self.sources.get(path) else { return Vec::new() };
        let starts = starts.get_or_init(|| {
            std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect()
        });
        let line = |number: u32| {
            let index = (number as usize).checked_sub(1)?;
            let start = *starts.get(index).filter(|&&start| start < text.len())?;
            let end = starts.get(index + 1).map_or(text.len(), |next| next - 1).min(start + LONGEST_LINE);
            let end = (start..=end).rev().find(|&end| text.is_char_boundary(end))?;
            Some(text[start..end].trim_end_matches('\r'))
        };
        (first..=last).map_while(line).collect()
    }

    /// The last line of an element's own code from a line on: of a statement or function, the head that comes
    /// before the statements in it.
    pub fn last_own_line(&self, element: &Element, first: u32) -> u32 {
        let (_, later) = self.locator(LayerKind::Statements).split_at(element.path(), (first, i32::MAX));
        let next = later.first().and_then(|&id| self.element(LayerKind::Statements, id).line);
        let bounds =
            [element.end_line, next.map(|line| line - 1), Some(first.saturating_add(MOST_LINES - 1))];
        let last = if element.end_line.is_some() {
            bounds.into_iter().flatten().min().unwrap_or(first).max(first)
        } else {
            first
        };
        let further = self.lines(element.path(), first.saturating_add(1), last);
        last - further.iter().rev().take_while(|line| !is_code(line)).count() as u32
    }
}

pub fn indentation(line: &str) -> i32 {
    line.chars().take_while(|letter| letter.is_whitespace()).count() as i32
}
