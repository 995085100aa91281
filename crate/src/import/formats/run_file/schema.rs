//! The run file's JSON, for reading and for writing. docs/run-file.md describes it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::bounded;
pub use super::bounded::Counts;
use crate::run::{Element, ElementId, Outcome, Selection, TraceKind};
use crate::warning::Warning;

pub const FORMAT_NAME: &str = "faultlens-run";
pub const VERSION: u64 = 1;

/// `Rows` is a list when reading, and something that makes each row in turn when writing.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunFile<Rows> {
    pub format: String,
    pub version: u64,
    #[serde(deserialize_with = "bounded::elements")]
    pub functions: Vec<ElementRecord>,
    #[serde(default, deserialize_with = "bounded::elements", skip_serializing_if = "Vec::is_empty")]
    pub statements: Vec<ElementRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stack_tree: Vec<(i64, ElementId)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub callee_sets: Vec<Vec<ElementId>>,
    pub shared: Option<Rows>,
    pub tests: Rows,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sources: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection: Option<Selection>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<ElementId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faulty_statements: Vec<ElementId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

/// A function or a statement.
#[derive(Serialize, Deserialize)]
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
}

/// A test or a shared row.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RowRecord {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<ErrorRecord>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flaky: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hook: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shared: Vec<u32>,
    pub counts: Counts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub statement_counts: Option<Counts>,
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

#[derive(Serialize, Deserialize)]
pub struct ErrorRecord {
    pub message: Option<String>,
    pub stack: Option<String>,
}

impl From<&Element> for ElementRecord {
    fn from(element: &Element) -> Self {
        let Element { name, file, line, column, end_line, end_column, parent, statements } = element.clone();
        Self { name: Some(name), file, line, column, end_line, end_column, parent, statements }
    }
}

impl ElementRecord {
    pub fn into_element(self, name_if_none: &str) -> Element {
        let Self { name, file, line, column, end_line, end_column, parent, statements } = self;
        let name = name.unwrap_or_else(|| name_if_none.into());
        let file = file.map(|file| if file.contains('\\') { file.replace('\\', "/").into() } else { file });
        Element { name, file, line, column, end_line, end_column, parent, statements }
    }
}
