//! What the instrumenter found in one source. A script's manifest lists the sources that it was made from.

use serde::Deserialize;

use crate::run::{Element, ElementKind, Position};

/// A root, then property names. The root is a top-level name, [`EXPORTS`], or [`IMPORTED`] and a specifier.
pub type Reference = Vec<String>;
pub const EXPORTS: &str = "module.exports";
pub const IMPORTED: &str = "from ";

/// The indexes of the statements in some code: the first, and the one after the last.
pub type Statements = (usize, usize);

/// A function, statement, branch arm or declaration. Each kind has only some of the fields.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Span {
    pub line: u32,
    pub column: i32,
    pub end_line: u32,
    pub end_column: i32,
    /// The index of the innermost function around it in the same source.
    pub parent: Option<usize>,
    pub name: Option<String>,
    pub kind: Option<ElementKind>,
    pub parameters: Option<Box<Span>>,
    /// An arm is not counted if a probe would change the program, or if a compiler has removed it.
    pub counted: Option<bool>,
    /// The top-level values that a statement, or a function's parameters, mention.
    pub reads: Vec<Reference>,
    /// Tables that it looks up by a key that is recorded as it runs.
    pub searches: Vec<Reference>,
    pub writes: Vec<Reference>,
}

impl Span {
    pub fn contains(&self, position: Position) -> bool {
        ((self.line, self.column)..(self.end_line, self.end_column)).contains(&position)
    }

    /// An element at the same place, with no parent.
    pub fn element(&self, source: &SourceOutline, name_if_none: &str) -> Element {
        Element {
            file: Some(source.path.clone()),
            line: Some(self.line),
            column: Some(self.column),
            end_line: Some(self.end_line),
            end_column: Some(self.end_column),
            kind: self.kind,
            ..Element::named(self.name.as_deref().unwrap_or(name_if_none))
        }
    }
}

/// Top-level code that gives a name or a property its value.
#[derive(Debug, Deserialize)]
pub struct Definition {
    pub target: Reference,
    /// Present if the value is data, which can be wrong.
    pub declaration: Option<Span>,
    /// Another value that this one is, or takes its properties from.
    pub alias: Option<Reference>,
    /// What the value is worked out from, and the callbacks that help to.
    pub uses: Option<Vec<Reference>>,
    pub callbacks: Option<Statements>,
    /// Present if the value is a function or class.
    pub code: Option<Statements>,
}

/// Its slots are those of its functions, statements, branches and lookups, in that order.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SourceOutline {
    pub path: std::sync::Arc<str>,
    /// Empty if the run is not to hold it.
    pub text: String,
    pub functions: Vec<Span>,
    pub statements: Vec<Span>,
    pub branches: Vec<Span>,
    /// The table of each lookup by key.
    pub lookups: Vec<Reference>,
    /// `(counter, slot)`: the slot has no probe of its own, since it runs exactly when the counter does.
    pub shared_counters: Vec<(usize, usize)>,
    pub definitions: Vec<Definition>,
    /// Top-level code that defines nothing, and so runs for what it alters.
    pub effects: Vec<Statements>,
}

impl SourceOutline {
    /// The lines as JavaScript counts them.
    pub fn lines_of(text: &str) -> impl Iterator<Item = &str> {
        text.split("\r\n").flat_map(|part| part.split(['\n', '\r', '\u{2028}', '\u{2029}']))
    }
}
