//! Finds the elements at a place in the source.

use itertools::Itertools;

use crate::run::LayerKind::{Functions, Statements};
use crate::run::{Element, ElementId, Run};
use crate::source::paths::{ends_with, is_absolute, tails};

/// A place in the buggy revision of a file.
#[derive(Debug, Clone, Copy)]
pub enum Site {
    Line(u32),
    /// Between this line and the next.
    After(u32),
}

impl Site {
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

#[derive(Default)]
pub struct SourceFile<'a> {
    path: &'a str,
    pub functions: Vec<Numbered<'a>>,
    pub statements: Vec<Numbered<'a>>,
    /// Its source, if the run has it.
    pub text: Option<&'a str>,
}

impl<'a> Code<'a> {
    pub fn of(run: &'a Run) -> Self {
        let mut code = Self { files: Vec::new() };
        for function in (0..).zip(&run.layers[Functions].elements) {
            code.opened(function.1.path()).functions.push(function);
        }
        for statement in (0..).zip(&run.layers[Statements].elements) {
            code.opened(statement.1.path()).statements.push(statement);
        }
        code.files.iter_mut().for_each(|file| file.text = run.sources.get(file.path).map(String::as_str));
        code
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
        self.position(path).ok().map(|index| &self.files[index])
    }

    fn only(&self, is_wanted: impl Fn(&str) -> bool) -> Option<&SourceFile<'a>> {
        self.files.iter().filter(|file| is_wanted(file.path)).exactly_one().ok()
    }

    fn opened(&mut self, path: &'a str) -> &mut SourceFile<'a> {
        let index = self.position(path).unwrap_or_else(|index| {
            self.files.insert(index, SourceFile { path, ..SourceFile::default() });
            index
        });
        &mut self.files[index]
    }

    fn position(&self, path: &str) -> Result<usize, usize> {
        self.files.binary_search_by_key(&path, |file| file.path)
    }
}

impl SourceFile<'_> {
    pub fn has_ends(&self) -> bool {
        self.functions.iter().any(|(_, function)| function.end_line.is_some())
    }

    pub fn function_around(&self, site: Site) -> Option<ElementId> {
        innermost(&self.functions, site).map(|(id, _)| id)
    }

    /// The statements that start on a changed line, else the one that continues over it. Where code is
    /// missing, the statement that runs in its place: the function's next one, or its last.
    pub fn statements_at(&self, site: Site) -> Vec<ElementId> {
        let (Site::Line(line) | Site::After(line)) = site;
        let mut own = Vec::new();
        if let Site::Line(_) = site {
            own.extend(self.statements.iter().filter(|(_, statement)| statement.line == Some(line)));
            if !own.is_empty() {
                return own.iter().map(|(id, _)| *id).collect();
            }
        }
        let function = self.function_around(site);
        own.extend(self.statements.iter().filter(|(_, statement)| statement.parent == function).copied());
        let around = innermost(&own, site);
        let end = around.and_then(|(_, statement)| statement.end_line).unwrap_or(u32::MAX);
        let later =
            own.iter().filter(|(_, statement)| statement.line.is_some_and(|at| line < at && at <= end));
        let next = later.min_by_key(|(_, statement)| statement.start()).copied();
        let last = own.iter().max_by_key(|(_, statement)| statement.start()).copied();
        let nearest = match site {
            Site::Line(_) => around.or(next),
            Site::After(_) => next.or(around),
        };
        // Outside every function, distant statements have nothing to do with the change.
        let found = if function.is_some() { nearest.or(last) } else { around };
        found.map(|(id, _)| id).into_iter().collect()
    }
}

/// Of the elements that span a site, the one that starts last.
fn innermost<'a>(elements: &[Numbered<'a>], site: Site) -> Option<Numbered<'a>> {
    elements
        .iter()
        .filter(|(_, element)| site.is_within(element))
        .max_by_key(|(_, element)| element.start())
        .copied()
}
