//! The places where a fix could belong.

use std::ops::RangeInclusive;

use enum_map::EnumMap;
use rustc_hash::FxHashMap;

use super::code::Code;
use crate::case::{Hits, Span};
use crate::run::LayerKind::{self, Declarations, Functions, Statements};
use crate::run::{ElementId, ElementKind, Position};

/// What a candidate is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CandidateKind {
    /// A whole function, in a run that has no statements.
    Function,
    /// A function's name and parameters, which is also where a missing first statement would go.
    Head,
    /// A statement, or the head of one that holds others.
    Statement,
    /// A line far into a long statement, at which some evidence points.
    Part,
    /// Top-level data.
    Declaration,
    /// An entry of a top-level table.
    Entry,
    /// Changed lines that are not recorded code, such as a test's or a JSON file's.
    Unrecorded,
}

/// A place where a fix could belong.
#[derive(Debug, Clone, PartialEq)]
pub struct Candidate<'a> {
    /// What it is.
    pub kind: CandidateKind,
    /// Its file, or nothing.
    pub path: &'a str,
    /// Where it starts, if that is known.
    pub start: Option<Position>,
    /// The last line of its own code.
    pub last_line: u32,
    /// The function that it is, or is in.
    pub function: Option<ElementId>,
    /// The statement that it is, or is in.
    pub statement: Option<ElementId>,
    /// The tests that ran or read it.
    pub hits: Hits,
}

impl Candidate<'_> {
    /// Whether tests read it rather than run it.
    pub fn is_data(&self) -> bool {
        matches!(self.kind, CandidateKind::Declaration | CandidateKind::Entry)
    }

    /// Such as `this line is run by both failing tests and 3 of 727 passing.`
    pub fn coverage_in_words(&self, subject: &str) -> String {
        format!("{subject} is {} by {}.", if self.is_data() { "read" } else { "run" }, self.hits.in_words())
    }

    /// Its lines, or none.
    pub fn lines(&self) -> RangeInclusive<u32> {
        self.start.map_or(RangeInclusive::new(1, 0), |(line, _)| line..=self.last_line)
    }
}

/// All that the failing tests ran or read.
pub struct Candidates<'a> {
    pub all: Vec<Candidate<'a>>,
    of_element: EnumMap<LayerKind, FxHashMap<ElementId, usize>>,
    /// The candidates that have each line among their own.
    on_line: FxHashMap<(&'a str, u32), Vec<usize>>,
}

impl<'a> Candidates<'a> {
    /// `ran` gives a layer's elements that some failing test ran.
    pub fn of(
        code: &Code<'a>,
        has_statements: bool,
        ran: impl Fn(LayerKind) -> Vec<(ElementId, Hits)>,
    ) -> Self {
        let mut candidates =
            Self { all: Vec::new(), of_element: EnumMap::default(), on_line: FxHashMap::default() };
        // Declarations come first, so that a top-level statement is known by the tests that read it.
        for layer in [Declarations, Statements, Functions] {
            for (id, hits) in ran(layer) {
                let element = code.element(layer, id);
                let (kind, function, statement) = match layer {
                    Functions if has_statements => (CandidateKind::Head, Some(id), None),
                    Functions => (CandidateKind::Function, Some(id), None),
                    Statements => (CandidateKind::Statement, element.parent, Some(id)),
                    _ => {
                        let statement = code.locator(Statements).overlapping(element);
                        let is_entry = element.kind == Some(ElementKind::Entry);
                        let function = statement
                            .and_then(|id| code.element(Statements, id).parent)
                            .filter(|_| element.parent.is_some());
                        (
                            if is_entry { CandidateKind::Entry } else { CandidateKind::Declaration },
                            function,
                            statement,
                        )
                    }
                };
                if layer == Statements && candidates.of_element[Statements].contains_key(&id) {
                    continue;
                }
                let first = element.line.unwrap_or(0);
                let last_line =
                    if kind == CandidateKind::Function { first } else { code.last_own_line(element, first) };
                let (path, start) = (element.path(), element.start());
                let index =
                    candidates.push(Candidate { kind, path, start, last_line, function, statement, hits });
                candidates.of_element[layer].insert(id, index);
                candidates.of_element[Statements]
                    .extend(statement.filter(|_| kind == CandidateKind::Declaration).map(|id| (id, index)));
            }
        }
        candidates
    }

    fn push(&mut self, candidate: Candidate<'a>) -> usize {
        for line in candidate.lines() {
            self.on_line.entry((candidate.path, line)).or_default().push(self.all.len());
        }
        self.all.push(candidate);
        self.all.len() - 1
    }

    /// The candidate that stands for an element.
    pub fn of_element(&self, layer: LayerKind, id: ElementId) -> Option<usize> {
        self.of_element[layer].get(&id).copied()
    }

    /// For each layer, the candidates that stand for its elements.
    pub fn of_elements(&self) -> impl Iterator<Item = (LayerKind, &FxHashMap<ElementId, usize>)> {
        self.of_element.iter()
    }

    /// The candidates that have a line among their own.
    pub fn on_line(&self, path: &'a str, line: u32) -> &[usize] {
        self.on_line.get(&(path, line)).map_or(&[], Vec::as_slice)
    }

    /// The same, but a line that holds an entry of a table stands for that entry and not for the table.
    pub fn innermost_on_line(&self, path: &'a str, line: u32) -> impl Iterator<Item = usize> {
        let on_line = self.on_line(path, line);
        let has_entry = on_line.iter().any(|&index| self.all[index].kind == CandidateKind::Entry);
        let is_table = move |it: &Candidate<'_>| {
            has_entry && it.kind == CandidateKind::Declaration && *it.lines().start() < line
        };
        on_line.iter().copied().filter(move |&index| !is_table(&self.all[index]))
    }

    /// The candidate that owns a position.
    pub fn at(&self, code: &Code<'a>, path: &'a str, position: Position) -> Option<usize> {
        let on_line = self.on_line(path, position.0);
        let around = self.around(code, path, position);
        let part = || on_line.iter().copied().find(|&index| self.all[index].kind == CandidateKind::Part);
        // A statement's span leaves out `const x =`, and some tools know only lines.
        let first_statement = || on_line.iter().copied().find(|&index| self.all[index].statement.is_some());
        around.filter(|index| on_line.contains(index)).or_else(part).or_else(first_statement).or(around)
    }

    /// The candidate for the innermost element around a position, if a failing test ran that.
    pub fn around(&self, code: &Code<'a>, path: &str, position: Position) -> Option<usize> {
        let around = |layer| code.locator(layer).around(path, position).map(|id| (layer, id));
        let elements = [Functions, Statements, Declarations].into_iter().filter_map(around);
        let (layer, id) = elements.max_by_key(|&(layer, id)| code.element(layer, id).start())?;
        self.of_element(layer, id)
    }

    /// Makes a candidate of a line that lies beyond the first few of its statement.
    pub fn add_part(&mut self, code: &Code<'a>, path: &'a str, position: Position) {
        let whole = self.around(code, path, position).map(|index| self.all[index].clone());
        if let Some(whole) =
            whole.filter(|whole| whole.statement.is_some() && self.on_line(path, position.0).is_empty())
        {
            let text = code.lines(path, position.0, position.0).concat();
            self.push(Candidate {
                kind: CandidateKind::Part,
                start: Some((position.0, (text.len() - text.trim_start().len()) as i32)),
                last_line: position.0,
                ..whole
            });
        }
    }

    /// Makes a candidate of changed lines, unless one of them has one or they lie in a recorded function.
    pub fn add_unrecorded(&mut self, code: &Code<'a>, span: &'a Span, hits: Hits) {
        if code.locator(Functions).around(&span.file, span.start()).is_some() {
            return;
        }
        let last_line = span.end_line.clamp(span.line, span.line.saturating_add(4));
        if (span.line..=last_line).all(|line| self.on_line(&span.file, line).is_empty()) {
            let (kind, path, start) = (CandidateKind::Unrecorded, span.file.as_str(), Some(span.start()));
            self.push(Candidate { kind, path, start, last_line, function: None, statement: None, hits });
        }
    }
}
