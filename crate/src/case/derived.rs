//! Elements and matrices that follow from the recorded ones. Each is built on first use and outlives any selection.

use std::cell::OnceCell;

use indexmap::IndexMap;
use itertools::Itertools;

use super::coverage::{Scope, Table, Weights};
use super::error::SelectError;
use crate::run::LayerKind::{Declarations, Functions, Statements};
use crate::run::{Element, ElementId, ElementKind, Level, Locator, Matrix, PerRow, Row, Run};

/// New ids for the elements of a layer.
type Ids = Vec<Option<ElementId>>;

#[derive(Debug, Default)]
pub struct Derived {
    /// The functions and then the modules, if there are any modules.
    with_modules: OnceCell<Option<Vec<Element>>>,
    files: OnceCell<Files>,
    /// Indexed by scope.
    matrices: [OnceCell<Matrix>; Scope::COUNT],
}

#[derive(Debug)]
struct Files {
    elements: Vec<Element>,
    /// How many have a function. The rest have only a module.
    with_functions: usize,
    /// The file of each function and module, or of each statement where a run has no functions.
    of_part: Ids,
}

impl Derived {
    pub fn elements<'a>(&'a self, run: &'a Run, level: Level) -> &'a [Element] {
        match level {
            Level::Function => {
                let with_modules = self.with_modules.get_or_init(|| functions_and_modules(run));
                with_modules.as_ref().unwrap_or(&run.layers[Functions].elements)
            }
            Level::Statement => &run.layers[Statements].elements,
            Level::File => &self.files(run).elements,
        }
    }

    pub fn file_of(&self, run: &Run, function: ElementId) -> Option<ElementId> {
        *self.files(run).of_part.get(function as usize)?
    }

    pub fn module_of(&self, run: &Run, path: &str) -> Option<ElementId> {
        let first = run.layers[Functions].elements.len();
        let index = self.elements(run, Level::Function)[first..].binary_search_by_key(&path, Element::path);
        Some((first + index.ok()?) as ElementId)
    }

    /// Fails if the run lacks the data for a level's matrix.
    pub fn check(&self, run: &Run, level: Level, weights: Weights) -> Result<(), SelectError> {
        match (level, weights) {
            (Level::Statement, _) if run.layers[Statements].is_empty() => Err(SelectError::NoStatements),
            (Level::Statement, Weights::Stacks) => Err(SelectError::NoStatementStacks),
            (_, Weights::Stacks) if run.stacks.is_none() => Err(SelectError::NoStacks),
            _ => Ok(()),
        }
    }

    pub fn table<'a>(&'a self, run: &'a Run, scope: Scope) -> Table<'a> {
        let elements = match scope {
            Scope::Level(level, _) | Scope::WithReads(level) => self.elements(run, level),
            Scope::Layer(layer) => &run.layers[layer].elements,
        };
        let ranked = match scope {
            Scope::Level(Level::Function, _) => run.layers[Functions].elements.len(),
            Scope::Level(Level::File, _) => self.files(run).with_functions,
            _ => elements.len(),
        };
        Table { elements, ranked, matrix: self.matrix(run, scope) }
    }

    fn matrix<'a>(&'a self, run: &'a Run, scope: Scope) -> &'a Matrix {
        let derived = |make: &dyn Fn() -> Matrix| self.matrices[scope.index()].get_or_init(make);
        let by_file = |parts: Scope| {
            derived(&|| self.matrix(run, parts).map(|row| row.renumbered(&self.files(run).of_part)))
        };
        let parts =
            if self.elements(run, Level::Function).is_empty() { Level::Statement } else { Level::Function };
        match scope {
            Scope::Layer(layer) => &run.layers[layer].matrix,
            Scope::Level(Level::Function, Weights::Calls) => &run.layers[Functions].matrix,
            Scope::Level(Level::Function, Weights::Stacks) => derived(&|| stack_counts(run)),
            Scope::Level(Level::Statement, _) => &run.layers[Statements].matrix,
            Scope::Level(Level::File, weights) => by_file(Scope::Level(parts, weights)),
            Scope::WithReads(Level::Function) => derived(&|| self.functions_with_reads(run)),
            Scope::WithReads(Level::Statement) => derived(&|| statements_with_reads(run)),
            Scope::WithReads(Level::File) => by_file(Scope::WithReads(parts)),
        }
    }

    fn functions_with_reads(&self, run: &Run) -> Matrix {
        let module =
            |element: &Element| self.module_of(run, element.path()).filter(|_| element.parent.is_none());
        [Statements, Declarations].into_iter().fold(run.layers[Functions].matrix.clone(), |matrix, layer| {
            let modules = run.layers[layer].elements.iter().map(module).collect_vec();
            sum(&matrix, &run.layers[layer].matrix, &modules)
        })
    }

    fn files(&self, run: &Run) -> &Files {
        self.files.get_or_init(|| match self.elements(run, Level::Function) {
            [] => Files::of(&run.layers[Statements].elements),
            parts => Files::of(parts),
        })
    }
}

impl Files {
    fn of(parts: &[Element]) -> Self {
        let mut files: IndexMap<&str, Element> = IndexMap::new();
        let (mut of_part, mut with_functions) = (Vec::new(), 0);
        for part in parts {
            let entry = files.entry(part.path());
            of_part.push(Some(entry.index() as ElementId));
            let name = part.file.as_deref().unwrap_or("(no file)");
            let file = entry.or_insert_with(|| Element { file: part.file.clone(), ..Element::named(name) });
            if part.kind != Some(ElementKind::Module) {
                file.statements =
                    file.statements.into_iter().chain(part.statements).reduce(u32::saturating_add);
                with_functions = files.len();
            }
        }
        Self { elements: files.into_values().collect(), with_functions, of_part }
    }
}

/// Only a run that says which top-level code each test read can tell one module from another.
fn functions_and_modules(run: &Run) -> Option<Vec<Element>> {
    if run.layers[Declarations].is_empty() {
        return None;
    }
    let top_level = || run.layers[Statements].elements.iter().filter(|statement| statement.parent.is_none());
    let sizes = top_level().map(Element::path).counts();
    let files = top_level().chain(&run.layers[Declarations].elements).unique_by(|element| element.path());
    let modules = files.sorted_by_key(|element| element.path()).map(|element| Element {
        file: element.file.clone(),
        line: Some(1),
        column: Some(0),
        statements: Some(sizes.get(element.path()).map_or(0, |&size| size as u32)),
        kind: Some(ElementKind::Module),
        ..Element::named(Element::TOP_LEVEL)
    });
    Some(run.layers[Functions].elements.iter().cloned().chain(modules).collect())
}

fn statements_with_reads(run: &Run) -> Matrix {
    let statements = Locator::of(&run.layers[Statements].elements);
    let ids = run.layers[Declarations].elements.iter().map(|it| statements.overlapping(it)).collect_vec();
    sum(&run.layers[Statements].matrix, &run.layers[Declarations].matrix, &ids)
}

/// Has no shared rows: a stack seen in both a hook and a test counts once, so they cannot just be added.
fn stack_counts(run: &Run) -> Matrix {
    let count =
        |test| run.stacks.as_ref().map(|stacks| stacks.occurrences(&run.tests, test)).unwrap_or_default();
    Matrix { tests: run.test_ids().map(count).collect(), shared: Vec::new() }
}

/// Adds another layer's counts to a matrix, under new ids.
fn sum(matrix: &Matrix, more: &Matrix, ids: &Ids) -> Matrix {
    let add = |rows: &[Row], more: &[Row]| {
        let more = more.iter().map(|row| row.renumbered(ids)).chain(std::iter::repeat_with(Row::default));
        let add = |(row, more): (&Row, Row)| {
            if more.is_empty() { row.clone() } else { row.iter().chain(more.iter()).collect() }
        };
        rows.iter().zip(more).map(add).collect()
    };
    PerRow { tests: add(&matrix.tests, &more.tests), shared: add(&matrix.shared, &more.shared) }
}
