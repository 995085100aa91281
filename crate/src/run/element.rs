//! The pieces of code that are ranked.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// An element's position in its layer or level.
#[tsify::declare]
pub type ElementId = u32;

/// How finely code is ranked.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Tsify,
    strum::Display,
    strum::IntoStaticStr,
)]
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

/// What an element is, where its layer does not say enough.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum ElementKind {
    /// A file's top-level code, ranked among the functions.
    Module,
    /// Top-level code that defines or alters data.
    Declaration,
    /// One entry of a top-level table.
    Entry,
    /// The condition of an `if` held.
    Then,
    /// It did not, and the `else` ran.
    Else,
    /// It did not, and there is no `else`.
    NoElse,
    /// A case of a `switch` ran.
    Case,
    /// No case matched, and there is no `default`.
    NoCase,
    /// The first arm of `?:`.
    True,
    /// The second arm of `?:`.
    False,
    /// The right side of `&&`, `||` or `??` was evaluated.
    Operand,
    /// It was skipped.
    ShortCircuit,
    /// The value before `?.` was there.
    Present,
    /// It was null or undefined.
    Nullish,
    /// A default value was used.
    Default,
    /// A value was given, so the default was not used.
    Given,
    /// A kind from a run file that this version does not know.
    #[serde(other)]
    Other,
}

/// A function, statement, branch arm, declaration or file. Lines count from 1 and columns from 0.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Tsify)]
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
    /// The line on which it ends.
    pub end_line: Option<u32>,
    /// The column at which it ends.
    pub end_column: Option<i32>,
    /// The innermost function around it.
    pub parent: Option<ElementId>,
    /// Its own statements, not counting those of nested functions.
    pub statements: Option<u32>,
    /// Set for modules, branch arms and declarations.
    pub kind: Option<ElementKind>,
}

impl Element {
    /// The name of code that is in no function.
    pub const TOP_LEVEL: &str = "(top level)";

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
