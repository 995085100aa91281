//! Finds the elements at a place in the source.

use std::rc::Rc;

use itertools::Itertools;

use crate::run::LayerKind::{Functions, Statements};
use crate::run::{Element, ElementId, Locator, Run};
use crate::source::paths::{ends_with, is_absolute, tails};

/// A place in the buggy revision of a file.
#[derive(Debug, Clone, Copy)]
pub enum EditPosition {
    Line(u32),
    /// Between this line and the next.
    After(u32),
}

impl EditPosition {
    pub fn is_within(self, element: &Element) -> bool {
        let Some(start) = element.line else { return false };
        let end = element.end_line.unwrap_or(start);
        match self {
            Self::Line(line) => start <= line && line <= end,
            Self::After(line) => start <= line && line < end,
        }
    }
}

type Numbered<'a> = (ElementId, &'a Element);

/// A run's elements by file.
pub struct Code<'a> {
    /// In order of paths.
    files: Vec<SourceFile<'a>>,
}

pub struct SourceFile<'a> {
    pub path: &'a str,
    /// Also those whose place is not known.
    pub functions: Vec<Numbered<'a>>,
    /// Its source, if the run has it.
    pub text: Option<&'a str>,
    /// Whether the run says where any of its functions ends.
    pub has_ends: bool,
    /// The run's functions and statements.
    layers: Rc<[Placed<'a>; 2]>,
}

struct Placed<'a> {
    elements: &'a [Element],
    locator: Locator<'a>,
}

impl<'a> Placed<'a> {
    fn numbered(&self, id: ElementId) -> Numbered<'a> {
        (id, &self.elements[id as usize])
    }

    /// Those that start up to the end of a line, last first.
    fn up_to(&self, path: &str, line: u32) -> impl Iterator<Item = Numbered<'a>> {
        self.locator.split_at(path, (line, i32::MAX)).0.iter().rev().map(|&id| self.numbered(id))
    }

    fn after(&self, path: &str, line: u32) -> impl Iterator<Item = Numbered<'a>> {
        self.locator.split_at(path, (line, i32::MAX)).1.iter().map(|&id| self.numbered(id))
    }

    fn starting_on(&self, path: &str, line: u32) -> impl Iterator<Item = Numbered<'a>> {
        self.up_to(path, line).take_while(move |(_, element)| element.line == Some(line))
    }

    /// Those that span a position, innermost first.
    fn around(&self, path: &str, position: EditPosition) -> impl Iterator<Item = Numbered<'a>> {
        let (EditPosition::Line(line) | EditPosition::After(line)) = position;
        let last = self.up_to(path, line).next().map(|(id, _)| id);
        let outwards =
            std::iter::successors(last, |&id| self.locator.enclosing(id)).map(|id| self.numbered(id));
        outwards.filter(move |(_, element)| position.is_within(element))
    }
}

impl<'a> Code<'a> {
    pub fn of(run: &'a Run) -> Self {
        let [functions, statements] = [Functions, Statements].map(|kind| &run.layers[kind].elements[..]);
        let layers = Rc::new(
            [functions, statements].map(|elements| Placed { elements, locator: Locator::of(elements) }),
        );
        let mut by_path =
            (0..).zip(functions).into_group_map_by(|(_, function): &Numbered<'a>| function.path());
        let paths = functions.iter().chain(statements).map(Element::path).dedup().sorted_unstable().dedup();
        let file = |path: &'a str| {
            let (functions, text) =
                (by_path.remove(path).unwrap_or_default(), run.sources.get(path).map(String::as_str));
            let has_ends = functions.iter().any(|(_, function)| function.end_line.is_some());
            SourceFile { path, functions, text, has_ends, layers: layers.clone() }
        };
        Self { files: paths.map(file).collect() }
    }

    pub fn files(&self) -> &[SourceFile<'a>] {
        &self.files
    }

    /// The file at a path from the project's root, which the run may know only by its absolute path.
    pub fn file(&self, path: &str) -> Option<&SourceFile<'a>> {
        self.exactly(path).or_else(|| self.only(|known| is_absolute(known) && ends_with(known, path)))
    }

    /// The file that a person means by a path, who may give more or less of it than the run does.
    pub fn file_meant(&self, path: &str) -> Option<&SourceFile<'a>> {
        let shorter = || tails(path).find_map(|tail| self.exactly(tail));
        self.exactly(path).or_else(|| self.only(|known| ends_with(known, path))).or_else(shorter)
    }

    fn exactly(&self, path: &str) -> Option<&SourceFile<'a>> {
        self.files.binary_search_by_key(&path, |file| file.path).ok().map(|index| &self.files[index])
    }

    fn only(&self, is_wanted: impl Fn(&str) -> bool) -> Option<&SourceFile<'a>> {
        self.files.iter().filter(|file| is_wanted(file.path)).exactly_one().ok()
    }
}

impl<'a> SourceFile<'a> {
    pub fn has_statements(&self) -> bool {
        !self.layers[1].locator.in_file(self.path).is_empty()
    }

    pub fn functions_starting_on(&self, line: u32) -> impl Iterator<Item = Numbered<'a>> {
        self.layers[0].starting_on(self.path, line)
    }

    pub fn statements_starting_on(&self, line: u32) -> impl Iterator<Item = Numbered<'a>> {
        self.layers[1].starting_on(self.path, line)
    }

    /// Innermost first.
    pub fn functions_around(&self, position: EditPosition) -> impl Iterator<Item = Numbered<'a>> {
        self.layers[0].around(self.path, position)
    }

    /// Of the functions that span a position, the one that starts last.
    pub fn function_around(&self, position: EditPosition) -> Option<ElementId> {
        self.functions_around(position).next().map(|(id, _)| id)
    }

    /// The innermost function around each end of a part of a line, and those that start in it.
    pub fn functions_within(&self, line: u32, columns: [i32; 2]) -> Vec<ElementId> {
        let at_ends =
            columns.into_iter().filter_map(|column| self.layers[0].locator.around(self.path, (line, column)));
        let is_within =
            |(_, it): &Numbered<'a>| it.column.is_some_and(|at| columns[0] <= at && at <= columns[1]);
        at_ends.chain(self.functions_starting_on(line).filter(is_within).map(|(id, _)| id)).collect()
    }

    /// The statements that start on a changed line, else the one that continues over it. Where code is
    /// missing, the statement that runs in its place: the function's next one, or its last.
    pub fn statements_at(&self, position: EditPosition) -> Vec<ElementId> {
        let (EditPosition::Line(line) | EditPosition::After(line)) = position;
        let starting = self.statements_starting_on(line).map(|(id, _)| id).collect_vec();
        if matches!(position, EditPosition::Line(_)) && !starting.is_empty() {
            return starting;
        }
        let (statements, function) = (&self.layers[1], self.functions_around(position).next());
        let is_own = |(_, statement): &Numbered<'a>| statement.parent == function.map(|(id, _)| id);
        let around = statements.around(self.path, position).find(is_own);
        // Outside every function, distant statements have nothing to do with the change.
        let Some((_, function)) = function else { return around.map(|(id, _)| id).into_iter().collect() };
        let end = around.and_then(|(_, statement)| statement.end_line).or(function.end_line);
        let next = statements.after(self.path, line).take_while(|(_, it)| it.line <= end).find(is_own);
        let last =
            || statements.up_to(self.path, line).take_while(|(_, it)| it.line >= function.line).find(is_own);
        let nearest = match position {
            EditPosition::Line(_) => around.or(next),
            EditPosition::After(_) => next.or(around),
        };
        nearest.or_else(last).map(|(id, _)| id).into_iter().collect()
    }
}
