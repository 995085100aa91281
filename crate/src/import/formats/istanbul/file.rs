//! Istanbul's coverage of one file.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::MapAccess;

use super::counters::{ById, Counter};
use super::source_map::{Mapper, SourceMap};
use crate::import::coverage::{CountedFile, Place};
use crate::source::paths;

/// What V8-based tools call the whole of a file that was never loaded.
const NOT_A_FUNCTION: &str = "(empty-report)";

#[derive(Default)]
pub struct FileCoverage {
    function_map: Option<ById<Function>>,
    function_counts: Option<ById<Counter>>,
    statement_map: Option<ById<Range>>,
    statement_counts: Option<ById<Counter>>,
    has_unknown_branches: bool,
    source_map: Option<SourceMap>,
}

#[derive(Deserialize)]
struct Function {
    name: Option<String>,
    decl: Option<Range>,
    loc: Option<Range>,
    line: Option<i64>,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Range {
    start: Option<Position>,
    end: Option<Position>,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Position {
    line: Option<i64>,
    column: Option<i64>,
}

impl FileCoverage {
    pub fn has_field(key: &str) -> bool {
        matches!(key, "fnMap" | "f" | "statementMap" | "s" | "b" | "inputSourceMap")
    }

    pub fn read_field<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<(), A::Error> {
        match key {
            "fnMap" => self.function_map = Some(map.next_value()?),
            "f" => self.function_counts = Some(map.next_value()?),
            "statementMap" => self.statement_map = Some(map.next_value()?),
            "s" => self.statement_counts = Some(map.next_value()?),
            "b" => {
                let branches: ById<Counter> = map.next_value()?;
                self.has_unknown_branches = branches.0.iter().any(|(_, count)| count.0.is_none());
            }
            _ => self.source_map = map.next_value()?,
        }
        Ok(())
    }

    /// Pairs places with counts, and moves them to the original source if there is a map to it.
    pub fn counted(self, path: &str) -> Result<CountedFile, String> {
        let file: Arc<str> = paths::normalised(path).into();
        let lacks = |field| format!("the entry of {path} has no {field}");
        let functions = self.function_map.ok_or_else(|| lacks("fnMap"))?.0;
        let function_counts = self.function_counts.ok_or_else(|| lacks("f"))?.0;
        let (statements, statement_counts) = match (self.statement_map, self.statement_counts) {
            (Some(map), Some(counts)) if !counts.0.is_empty() => (map.0, counts.0),
            (Some(map), None) if !map.0.is_empty() => return Err(lacks("s")),
            (None, Some(counts)) if !counts.0.is_empty() => return Err(lacks("statementMap")),
            _ => Default::default(),
        };
        let has_unknown_counts = self.has_unknown_branches
            || function_counts.iter().chain(&statement_counts).any(|(_, count)| count.0.is_none());

        // Istanbul 0.x, which counts from 1 and has no `decl`, ends a function where its header ends.
        let counts_from_one = functions.first().is_some_and(|(id, _)| *id == 1);
        let functions =
            functions.into_iter().map(|(id, function)| (id, function.place(&file, counts_from_one)));
        let statements = statements.into_iter().map(|(id, range)| (id, range.place(&file)));
        let unmapped = |id| format!("the entry of {path} has a counter {id} that its maps do not list");
        let mut counted = CountedFile {
            functions: paired(functions.collect(), function_counts).map_err(unmapped)?,
            statements: paired(statements.collect(), statement_counts).map_err(unmapped)?,
            sources: Vec::new(),
            has_unknown_counts,
        };
        counted.functions.retain(|(place, _)| *place.name != *NOT_A_FUNCTION);
        if let Some(map) = self.source_map {
            Mapper::new(map, &file).ok_or_else(|| lacks("valid inputSourceMap"))?.apply(&mut counted);
        }
        Ok(counted)
    }
}

/// Fails with the id of a counter that has no place. A place with no counter was not run.
fn paired(places: Vec<(u32, Place)>, counts: Vec<(u32, Counter)>) -> Result<Vec<(Place, u64)>, u32> {
    let is_aligned = places.iter().map(|(id, _)| id).eq(counts.iter().map(|(id, _)| id));
    let counts = counts.into_iter().map(|(id, count)| (id, count.0.unwrap_or(0)));
    if is_aligned {
        return Ok(places.into_iter().zip(counts).map(|((_, place), (_, count))| (place, count)).collect());
    }
    let mut counts: rustc_hash::FxHashMap<u32, u64> = counts.collect();
    let paired = places.into_iter().map(|(id, place)| (place, counts.remove(&id).unwrap_or(0))).collect();
    counts.into_keys().min().map_or(Ok(paired), Err)
}

impl Function {
    fn place(self, file: &Arc<str>, counts_from_one: bool) -> Place {
        let known = |range: Option<Range>| range?.start.filter(|start| start.line > Some(0));
        let start =
            known(self.decl).or(known(self.loc)).unwrap_or(Position { line: self.line, column: None });
        let end = self.loc.and_then(|loc| loc.end).filter(|_| self.decl.is_some() || !counts_from_one);
        let name = self.name.filter(|name| !name.is_empty()).unwrap_or_else(|| "(anonymous)".into());
        Place { name: name.into(), ..Range { start: Some(start), end }.place(file) }
    }
}

impl Range {
    fn place(self, file: &Arc<str>) -> Place {
        let known = |position: Option<Position>| {
            let Position { line, column } = position.unwrap_or_default();
            let line = line.and_then(|line| u32::try_from(line).ok()).filter(|&line| line > 0);
            // -1 stands for unknown, but old Istanbul has other negative columns on a file's first line.
            let is_known = |&column: &i32| line.is_some() && (column >= 0 || line == Some(1) && column != -1);
            (line, column.and_then(|column| i32::try_from(column).ok()).filter(is_known))
        };
        let ((line, column), (end_line, end_column)) = (known(self.start), known(self.end));
        Place { file: file.clone(), name: Box::default(), line, column, end_line, end_column }
    }
}
