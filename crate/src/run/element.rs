//! The pieces of code that are ranked.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// An element's index within its level.
#[tsify::declare]
pub type ElementId = u32;

/// How finely code is ranked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Tsify, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Level {
    /// Functions and methods.
    #[default]
    Function,
    /// Statements.
    Statement,
    /// Whole files.
    File,
}

/// A function, statement or file. Lines count from 1 and columns from 0.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Element {
    /// A statement is named after its function, and a file by its path.
    pub name: String,
    /// Relative to the project, with forward slashes.
    pub file: Option<Arc<str>>,
    /// Where it starts.
    pub line: Option<u32>,
    /// Signed, because old Istanbul reports negative columns on a file's first line.
    pub column: Option<i32>,
    /// Where it ends.
    pub end_line: Option<u32>,
    /// Where it ends.
    pub end_column: Option<i32>,
    /// The innermost function around it.
    pub parent: Option<ElementId>,
    /// Its own statements, not counting those of nested functions.
    pub statements: Option<u32>,
}

impl Element {
    /// An element of which only the name is known.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The file's path, or nothing.
    pub fn path(&self) -> &str {
        self.file.as_deref().unwrap_or_default()
    }

    /// `file:line`, or as much of it as is known.
    pub fn location(&self) -> String {
        match self.line {
            Some(line) => format!("{}:{line}", self.path()),
            None => self.path().to_owned(),
        }
    }

    /// The line and column where it starts.
    pub fn start(&self) -> Option<(u32, i32)> {
        Some((self.line?, self.column.unwrap_or(0)))
    }

    /// The line and column where it ends.
    pub fn end(&self) -> Option<(u32, i32)> {
        Some((self.end_line?, self.end_column.unwrap_or(i32::MAX)))
    }
}
