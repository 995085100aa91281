//! The model. Importers produce a [`Run`]; everything after them only reads it.

mod element;
mod row;
mod selection;
mod test;
mod traces;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use element::{Element, ElementId, Level};
pub use row::{Cells, Row, RowWriter};
pub use selection::{OutcomeOverride, Selection};
pub use test::{Outcome, Test, TestError, TestId, TraceKind};
pub use traces::{CallSet, Calls, StackNode, Stacks, TraceInterner};

use crate::warning::Warning;

/// One execution of a test suite.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// Indexed by [`TestId`].
    pub tests: Vec<Test>,
    /// The names of the shared rows: hooks, and code run at load time.
    pub shared_names: Vec<String>,
    /// Functions and their call counts.
    pub functions: Layer,
    /// Statements and their counts; no elements if they were not recorded.
    pub statements: Layer,
    /// Unique deepest call stacks, if recorded.
    pub stacks: Option<Stacks>,
    /// Calls by receiver, if recorded.
    pub calls: Option<Calls>,
    /// Source text by path.
    pub sources: BTreeMap<String, String>,
    /// Titles of the tests that failed in an earlier run.
    pub baseline: Option<Vec<String>>,
    /// The choices that the run was saved with.
    pub selection: Selection,
    /// Problems met while recording or reading.
    pub warnings: Vec<Warning>,
}

/// The elements of one level and how often each test ran them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    /// Indexed by [`ElementId`].
    pub elements: Vec<Element>,
    /// The sparse count matrix.
    pub matrix: Matrix,
    /// Elements known to be faulty.
    pub faults: Vec<ElementId>,
}

/// A sparse count matrix.
pub type Matrix = PerRow<Row>;

/// A value for each test and for each shared row.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PerRow<T> {
    /// Parallel to [`Run::tests`].
    pub tests: Vec<T>,
    /// Parallel to [`Run::shared_names`].
    pub shared: Vec<T>,
}

impl<T> PerRow<T> {
    /// A test's own value, then those of the shared rows that count for it.
    pub fn parts<'a>(&'a self, run: &'a Run, test: TestId) -> impl Iterator<Item = &'a T> {
        let shared = run.tests.get(test as usize).into_iter().flat_map(|test| &test.shared);
        self.tests
            .get(test as usize)
            .into_iter()
            .chain(shared.filter_map(|&row| self.shared.get(row as usize)))
    }

    /// Every value: the tests', then the shared rows'.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.tests.iter().chain(&self.shared)
    }

    /// The same shape, with each value converted.
    pub fn map<U>(&self, mut convert: impl FnMut(&T) -> U) -> PerRow<U> {
        PerRow {
            tests: self.tests.iter().map(&mut convert).collect(),
            shared: self.shared.iter().map(&mut convert).collect(),
        }
    }

    /// Like [`Self::map`], for a conversion that takes something out of each value.
    pub fn map_mut<U>(&mut self, mut convert: impl FnMut(&mut T) -> U) -> PerRow<U> {
        PerRow {
            tests: self.tests.iter_mut().map(&mut convert).collect(),
            shared: self.shared.iter_mut().map(&mut convert).collect(),
        }
    }

    /// Like [`Self::map`], for a conversion that can fail.
    pub fn try_map<U, E>(&self, mut convert: impl FnMut(&T) -> Result<U, E>) -> Result<PerRow<U>, E> {
        Ok(PerRow {
            tests: self.tests.iter().map(&mut convert).collect::<Result<_, _>>()?,
            shared: self.shared.iter().map(&mut convert).collect::<Result<_, _>>()?,
        })
    }
}

impl Run {
    /// The ids of all tests.
    pub fn test_ids(&self) -> std::ops::Range<TestId> {
        0..self.tests.len() as TestId
    }

    /// Adds a test with its call counts.
    pub fn push_test(&mut self, test: Test, calls: Row) {
        self.tests.push(test);
        self.functions.matrix.tests.push(calls);
    }

    /// Functions and statements together.
    pub fn element_count(&self) -> usize {
        self.functions.elements.len() + self.statements.elements.len()
    }

    /// Non-zero counts in all matrices.
    pub fn cell_count(&self) -> u64 {
        self.functions.matrix.iter().chain(self.statements.matrix.iter()).map(|row| row.len() as u64).sum()
    }
}
