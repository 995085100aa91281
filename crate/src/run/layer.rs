//! The elements of one kind, and how often each test ran them.

use enum_map::Enum;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Element, Row, Test, TestId};

/// A kind of element that is counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Enum, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum LayerKind {
    /// Functions, by how often they were called.
    Functions,
    /// Statements, by how often they ran.
    Statements,
    /// The arms of branches, by how often they were taken.
    Branches,
    /// Top-level data and the entries of its tables, by how often they were read.
    Declarations,
}

impl LayerKind {
    /// What messages call one of its elements.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Functions => "function",
            Self::Statements => "statement",
            Self::Branches => "branch arm",
            Self::Declarations => "declaration",
        }
    }
}

/// The elements of one kind and their counts. A layer that was not recorded has neither.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    /// Indexed by id.
    pub elements: Vec<Element>,
    /// How often each test ran each element.
    pub matrix: Matrix,
}

impl Layer {
    /// Whether the run lacks this layer.
    pub fn is_empty(&self) -> bool {
        self.elements.is_empty()
    }
}

/// A sparse count matrix.
pub type Matrix = PerRow<Row>;

/// A value for each test and for each shared row.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PerRow<T> {
    /// Parallel to the run's tests.
    pub tests: Vec<T>,
    /// Parallel to the run's shared rows.
    pub shared: Vec<T>,
}

impl<T> PerRow<T> {
    /// A test's own value, then those of the shared rows that count for it.
    pub fn parts<'a>(&'a self, tests: &'a [Test], test: TestId) -> impl Iterator<Item = &'a T> {
        let shared = tests.get(test as usize).into_iter().flat_map(|test| &test.shared);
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
