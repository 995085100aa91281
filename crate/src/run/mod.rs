//! The facts of one execution of a test suite. Importers produce a [`Run`]; later stages only read it.

mod element;
mod keys;
mod layer;
mod locator;
mod row;
mod test;
mod traces;

use std::collections::BTreeMap;

use enum_map::EnumMap;
use serde::{Deserialize, Serialize};

pub use element::{Element, ElementId, ElementKind, Level};
pub use keys::{ElementKey, KeyedFunctions, KeyedTests, TestKey};
pub use layer::{Layer, LayerKind, Matrix, PerRow};
pub use locator::{Locator, Position};
pub use row::{Cells, Row, RowWriter, read_varint};
pub use test::{HiddenError, Order, Outcome, Stretch, Test, TestError, TestId, TraceKind};
pub use traces::{CallSet, CallSets, StackNode, Stacks, TraceInterner};

use crate::warning::Warning;

/// One execution of a test suite.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// Indexed by [`TestId`].
    pub tests: Vec<Test>,
    /// The names of the shared rows: hooks, and code run at load time.
    pub shared_names: Vec<String>,
    /// What the tests ran.
    pub layers: EnumMap<LayerKind, Layer>,
    /// Unique deepest call stacks, if recorded.
    pub stacks: Option<Stacks>,
    /// Which function called which, if recorded.
    pub call_sets: Option<CallSets>,
    /// Source text by path.
    pub sources: BTreeMap<String, String>,
    /// Problems met while recording or reading.
    pub warnings: Vec<Warning>,
}

impl Run {
    /// The ids of all tests.
    pub fn test_ids(&self) -> std::ops::Range<TestId> {
        0..self.tests.len() as TestId
    }

    /// Adds a test with the counts of the functions that it called.
    pub fn push_test(&mut self, test: Test, counts: Row) {
        self.tests.push(test);
        self.layers[LayerKind::Functions].matrix.tests.push(counts);
    }

    /// The elements of all layers.
    pub fn element_count(&self) -> usize {
        self.layers.values().map(|layer| layer.elements.len()).sum()
    }

    /// The non-zero counts of all layers.
    pub fn cell_count(&self) -> u64 {
        self.layers.values().flat_map(|layer| layer.matrix.iter()).map(|row| row.len() as u64).sum()
    }
}
