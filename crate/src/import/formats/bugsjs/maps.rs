//! `maps.json`: every file's `fnMap`, as JSON inside a JSON string.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Part;
use crate::import::error::ReadError;
use crate::import::formats::{Format, Text, json};
use crate::import::partial::Piece;
use crate::run::Element;

pub const MAPS: Format = Format {
    name: "BugsJS function maps",
    detect: |text| json::after(text.content, &["\"{"]).is_some(),
    read,
};

/// A function, and the file and key under which its counter is found.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct MappedFunction {
    pub recorded_path: Arc<str>,
    pub key: u32,
    pub element: Element,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FileMaps {
    fn_map: IndexMap<u32, Function>,
}

#[derive(Deserialize)]
struct Function {
    name: String,
    loc: Location,
}

/// Its end is that of the function's header, so it is of no use.
#[derive(Deserialize)]
struct Location {
    start: Position,
}

#[derive(Deserialize)]
struct Position {
    line: Option<u32>,
    column: Option<i32>,
}

fn read(text: Text<'_>) -> Result<Piece, ReadError> {
    let files: IndexMap<Arc<str>, FileMaps> =
        serde_json::from_str(&serde_json::from_str::<String>(text.content)?)?;
    let mut functions = Vec::new();
    for (recorded_path, maps) in files {
        let file: Arc<str> = project_path(&recorded_path).into();
        functions.extend(maps.fn_map.into_iter().map(|(key, Function { name, loc })| {
            let Position { line, column } = loc.start;
            let element = Element { file: Some(file.clone()), line, column, ..Element::named(name) };
            MappedFunction { recorded_path: recorded_path.clone(), key, element }
        }));
    }
    Ok(Piece::BugsJs(Part::Maps(functions)))
}

/// The benchmark ran each project in `/data/<run>/<project>/`.
fn project_path(recorded: &str) -> &str {
    recorded.strip_prefix("/data/").and_then(|rest| rest.splitn(3, '/').nth(2)).unwrap_or(recorded)
}
