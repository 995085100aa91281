//! A bug's functions: their places from `maps.json`, and their ends and sizes from `metrics.zip`.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::import::nesting;
use crate::run::Element;

/// The recorded path and the key under which a function's counter is found, and the function.
pub type MappedFunction = (Arc<str>, u32, Element);

#[derive(Deserialize)]
struct FileMaps {
    #[serde(rename = "fnMap")]
    functions: IndexMap<u32, Function>,
}

#[derive(Deserialize)]
struct Function {
    name: String,
    loc: Location,
}

/// Only the start is read, since Istanbul 0.x ends `loc` at the function's header.
#[derive(Deserialize)]
struct Location {
    start: Position,
}

#[derive(Deserialize)]
struct Position {
    line: Option<u32>,
    column: Option<i32>,
}

/// A row of `*-Function.csv` or `*-Method.csv`.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Extent {
    pub path: String,
    pub line: u32,
    pub column: i32,
    pub end_line: u32,
    pub end_column: i32,
    pub statements: u32,
}

pub fn mapped(maps: &str) -> serde_json::Result<Vec<MappedFunction>> {
    let mut functions = Vec::new();
    for (path, maps) in serde_json::from_str::<IndexMap<Arc<str>, FileMaps>>(maps)? {
        // The benchmark ran each project in `/data/<run>/<project>/`.
        let in_project = path.strip_prefix("/data/").and_then(|rest| rest.splitn(3, '/').nth(2));
        let file = in_project.map(Arc::from).or(Some(path.clone()));
        for (key, Function { name, loc: Location { start: Position { line, column } } }) in maps.functions {
            functions.push((
                path.clone(),
                key,
                Element { file: file.clone(), line, column, ..Element::named(name) },
            ));
        }
    }
    Ok(functions)
}

/// The functions, each with the end and size of the metrics row that starts nearest on its line.
#[inline(never)]
pub fn measured(maps: Vec<MappedFunction>, extents: &[Extent]) -> Vec<Element> {
    let by_line = extents.iter().into_group_map_by(|extent| (extent.path.as_str(), Some(extent.line)));
    let measured = |(.., element): MappedFunction| {
        let on_line = by_line.get(&(element.path(), element.line)).into_iter().flatten();
        let extent = on_line.min_by_key(|extent| extent.column.abs_diff(element.column.unwrap_or(0)));
        let (end_line, end_column) = extent.map(|extent| (extent.end_line, extent.end_column)).unzip();
        Element { end_line, end_column, statements: extent.map(|extent| extent.statements), ..element }
    };
    let mut elements = maps.into_iter().map(measured).collect_vec();
    nesting::link_parents(&mut elements);
    elements
}
