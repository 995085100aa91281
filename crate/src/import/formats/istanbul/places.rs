//! Where Istanbul says that code is. Any part of a position may be missing, null or -1.

use std::sync::Arc;

use serde::Deserialize;

use crate::run::Element;
use crate::run::ElementKind::{Case, Default as DefaultValue, Else, False, NoElse, Operand, Then, True};

#[derive(Deserialize)]
pub struct Function {
    name: Option<String>,
    decl: Option<Range>,
    loc: Option<Range>,
    line: Option<i64>,
}

#[derive(Deserialize)]
pub struct Branch {
    #[serde(rename = "type")]
    kind: Option<String>,
    loc: Option<Range>,
    #[serde(default)]
    locations: Vec<Option<Range>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct Range {
    start: Option<Position>,
    end: Option<Position>,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Position {
    line: Option<i64>,
    column: Option<i64>,
}

impl Function {
    /// Istanbul 0.x, which counts from 1 and has no `decl`, ends a function where its header ends.
    pub fn element(self, file: &Arc<str>, counts_from_one: bool) -> Element {
        let known = |range: Option<Range>| range?.start.filter(|start| start.line > Some(0));
        let start = known(self.decl).or(known(self.loc)).or(Some(Position { line: self.line, column: None }));
        let end = self.loc.and_then(|loc| loc.end).filter(|_| self.decl.is_some() || !counts_from_one);
        let name = self.name.filter(|name| !name.is_empty()).unwrap_or_else(|| "(anonymous)".into());
        Element { name, ..Range { start, end }.element(file) }
    }
}

impl Branch {
    /// One arm, at the position of its condition. V8's blocks are skipped, since each test lists different ones.
    pub fn arm(&self, index: usize, file: &Arc<str>) -> Option<Element> {
        let own = self.locations.get(index).copied().flatten().unwrap_or_default().element(file);
        let whole = self.loc.or(self.locations.first().copied().flatten()).unwrap_or_default().element(file);
        let (kind, place) = match (self.kind.as_deref()?, index) {
            ("if", 0) => (Then, whole),
            ("if", _) => (if own.line.is_some() { Else } else { NoElse }, whole),
            ("cond-expr", _) => (if index == 0 { True } else { False }, own),
            ("switch", _) => (Case, own),
            ("binary-expr", 1..) => (Operand, own),
            ("default-arg", _) => (DefaultValue, own),
            _ => return None,
        };
        place.line.is_some().then_some(Element { kind: Some(kind), ..place })
    }
}

impl Range {
    pub fn element(self, file: &Arc<str>) -> Element {
        let known = |position: Option<Position>| {
            let Position { line, column } = position.unwrap_or_default();
            let line = line.and_then(|line| u32::try_from(line).ok()).filter(|&line| line > 0);
            // -1 stands for unknown, but old Istanbul has other negative columns on a file's first line.
            let is_known = |&column: &i32| line.is_some() && (column >= 0 || line == Some(1) && column != -1);
            (line, column.and_then(|column| i32::try_from(column).ok()).filter(is_known))
        };
        let ((line, column), (end_line, end_column)) = (known(self.start), known(self.end));
        Element { file: Some(file.clone()), line, column, end_line, end_column, ..Element::default() }
    }
}
