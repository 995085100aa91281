//! Matrices that follow from the recorded ones. Each is built on first use and outlives any selection.

use std::cell::OnceCell;

use indexmap::IndexMap;
use itertools::Itertools;

use super::{SelectError, Weights};
use crate::run::{Element, ElementId, Layer, Level, Matrix, Run};

#[derive(Debug, Default)]
pub struct Derived {
    files: OnceCell<Files>,
    file_calls: OnceCell<Matrix>,
    function_stacks: OnceCell<Matrix>,
    file_stacks: OnceCell<Matrix>,
}

#[derive(Debug)]
pub struct Files {
    pub elements: Vec<Element>,
    /// The file of each element of the finest layer that has files' counts.
    of_part: Vec<Option<ElementId>>,
}

impl Derived {
    pub fn files(&self, run: &Run) -> &Files {
        self.files.get_or_init(|| Files::of(parts_of_files(run)))
    }

    pub fn matrix<'a>(
        &'a self,
        run: &'a Run,
        level: Level,
        weights: Weights,
    ) -> Result<&'a Matrix, SelectError> {
        let by_file = |matrix: &Matrix| matrix.map(|row| row.renumbered(&self.files(run).of_part));
        Ok(match (level, weights) {
            (Level::Function, Weights::Calls) => &run.functions.matrix,
            (Level::Function, Weights::Stacks) => self.function_stacks(run)?,
            (Level::Statement, _) if run.statements.elements.is_empty() => {
                return Err(SelectError::NoStatements);
            }
            (Level::Statement, Weights::Calls) => &run.statements.matrix,
            (Level::Statement, Weights::Stacks) => return Err(SelectError::NoStatementStacks),
            (Level::File, Weights::Calls) => {
                self.file_calls.get_or_init(|| by_file(&parts_of_files(run).matrix))
            }
            (Level::File, Weights::Stacks) => {
                let functions = self.function_stacks(run)?;
                self.file_stacks.get_or_init(|| by_file(functions))
            }
        })
    }

    /// Has no shared rows: a stack seen in both a hook and a test counts once, so they cannot just be added.
    fn function_stacks(&self, run: &Run) -> Result<&Matrix, SelectError> {
        let stacks = run.stacks.as_ref().ok_or(SelectError::NoStacks)?;
        Ok(self.function_stacks.get_or_init(|| Matrix {
            tests: run.test_ids().map(|test| stacks.occurrences(run, test)).collect(),
            shared: Vec::new(),
        }))
    }
}

impl Files {
    fn of(parts: &Layer) -> Self {
        let mut files: IndexMap<&str, Element> = IndexMap::new();
        let mut of_part = Vec::new();
        for part in &parts.elements {
            let entry = files.entry(part.path());
            of_part.push(Some(entry.index() as ElementId));
            let name = part.file.as_deref().unwrap_or("(no file)");
            let file = entry.or_insert_with(|| Element { file: part.file.clone(), ..Element::named(name) });
            file.statements = file.statements.into_iter().chain(part.statements).reduce(u32::saturating_add);
        }
        Self { elements: files.into_values().collect(), of_part }
    }

    pub fn of_function(&self, function: ElementId) -> Option<ElementId> {
        *self.of_part.get(function as usize)?
    }

    pub fn containing(&self, functions: &[ElementId]) -> Vec<ElementId> {
        functions.iter().filter_map(|&function| self.of_function(function)).unique().collect()
    }
}

fn parts_of_files(run: &Run) -> &Layer {
    if run.functions.elements.is_empty() { &run.statements } else { &run.functions }
}
