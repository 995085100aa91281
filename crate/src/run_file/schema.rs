//! The run file's JSON.

use std::collections::BTreeMap;
use std::sync::Arc;

use enum_map::{EnumMap, enum_map};
use serde::{Deserialize, Deserializer, Serialize};
use tsify::Tsify;

use super::bounded::{self, Counts};
use crate::case::{Change, Circumstances, EarlierFailure, Experiments, Selection};
use crate::limits::Limit;
use crate::run::{
    Element, ElementId, ElementKey, ElementKind, HiddenError, LayerKind, Order, Outcome, TestError, TraceKind,
};
use crate::warning::Warning;

/// What a run file's `format` says.
pub const FORMAT_NAME: &str = "faultlens-run";
pub const VERSION: u64 = 1;

/// `Rows` is a list when reading, and something that makes each row in turn when writing.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RunFile<Rows> {
    pub format: String,
    pub version: u64,
    #[serde(deserialize_with = "bounded::elements")]
    pub functions: Vec<ElementRecord>,
    #[serde(default, deserialize_with = "bounded::elements", skip_serializing_if = "Vec::is_empty")]
    pub statements: Vec<ElementRecord>,
    #[serde(default, deserialize_with = "bounded::elements", skip_serializing_if = "Vec::is_empty")]
    pub branches: Vec<ElementRecord>,
    #[serde(default, deserialize_with = "bounded::elements", skip_serializing_if = "Vec::is_empty")]
    pub declarations: Vec<ElementRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stack_tree: Vec<(i64, ElementId)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub callee_sets: Vec<Vec<ElementId>>,
    pub shared: Option<Rows>,
    pub tests: Rows,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[tsify(type = "Record<string, string>")]
    pub sources: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub baseline_failures: Vec<EarlierFailure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub newly_reached: Option<Vec<ElementKey>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub experiments: Option<Experiments>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub circumstances: Option<Circumstances>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[tsify(type = "Record<string, string>")]
    pub view: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection: Option<Selection>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<ElementId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fault_numbers: Vec<(ElementId, u32)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faulty_statements: Vec<ElementId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

/// An element of any layer.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ElementRecord {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_column: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<ElementId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub statements: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<ElementKind>,
}

/// A test or a shared row.
#[derive(Default, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RowRecord {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<ErrorRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hidden_errors: Vec<HiddenError>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flaky: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hook: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub secondary: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub carried: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<Order>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shared: Vec<u32>,
    pub counts: Counts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub statement_counts: Option<Counts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch_counts: Option<Counts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read_counts: Option<Counts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stacks: Option<Vec<Vec<ElementId>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack_nodes: Option<Vec<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calls: Option<Vec<(i64, ElementId, ElementId)>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call_sets: Option<Vec<(ElementId, u32)>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub truncated: Vec<TraceKind>,
}

/// Why a test failed.
#[derive(Debug, Clone, Serialize, Deserialize, Tsify)]
pub struct ErrorRecord {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assertion: Option<String>,
}

/// Tests, or shared rows, as they are read.
#[derive(Default)]
pub struct RowList(pub Vec<RowRecord>);

impl<'de> Deserialize<'de> for RowList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut cells = 0;
        let check = |length, row: &RowRecord| {
            let more = [&row.statement_counts, &row.branch_counts, &row.read_counts].into_iter().flatten();
            cells += more.chain([&row.counts]).map(|counts| counts.0.len() as u64).sum::<u64>();
            Limit::Tests.check(length).and(Limit::Counts.check(cells))
        };
        bounded::list(deserializer, check).map(Self)
    }
}

impl<Rows> RunFile<Rows> {
    /// Takes out the elements of every layer.
    pub fn take_elements(&mut self) -> EnumMap<LayerKind, Vec<ElementRecord>> {
        enum_map! {
            LayerKind::Functions => std::mem::take(&mut self.functions),
            LayerKind::Statements => std::mem::take(&mut self.statements),
            LayerKind::Branches => std::mem::take(&mut self.branches),
            LayerKind::Declarations => std::mem::take(&mut self.declarations),
        }
    }
}

impl RowRecord {
    /// The field that holds a layer's counts.
    pub fn counts_of(&mut self, layer: LayerKind) -> &mut Counts {
        match layer {
            LayerKind::Functions => &mut self.counts,
            LayerKind::Statements => self.statement_counts.get_or_insert_default(),
            LayerKind::Branches => self.branch_counts.get_or_insert_default(),
            LayerKind::Declarations => self.read_counts.get_or_insert_default(),
        }
    }
}

impl From<TestError> for ErrorRecord {
    fn from(TestError { message, stack, name, expected, actual, assertion }: TestError) -> Self {
        Self { message: Some(message), stack: Some(stack), name, expected, actual, assertion }
    }
}

impl From<ErrorRecord> for TestError {
    fn from(ErrorRecord { message, stack, name, expected, actual, assertion }: ErrorRecord) -> Self {
        Self {
            message: message.unwrap_or_default(),
            stack: stack.unwrap_or_default(),
            name,
            expected,
            actual,
            assertion,
        }
    }
}

impl From<&Element> for ElementRecord {
    fn from(element: &Element) -> Self {
        let Element { name, file, line, column, end_line, end_column, parent, statements, kind } =
            element.clone();
        Self { name: Some(name), file, line, column, end_line, end_column, parent, statements, kind }
    }
}

impl ElementRecord {
    pub fn into_element(self, name_if_none: &str) -> Element {
        let Self { name, file, line, column, end_line, end_column, parent, statements, kind } = self;
        let name = name.unwrap_or_else(|| name_if_none.into());
        let file = file.map(|file| if file.contains('\\') { file.replace('\\', "/").into() } else { file });
        Element { name, file, line, column, end_line, end_column, parent, statements, kind }
    }
}
