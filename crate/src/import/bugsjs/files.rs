//! Recognises and reads each of a bug's files.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::counters::Counters;
use super::functions::{self, Extent, MappedFunction};
use super::revision::test_number;
use crate::import::error::{ReadError, malformed};
use crate::import::json;
use crate::import::results::Results;
use crate::import::text::Text;
use crate::source::paths::base_name;

pub const START_UP: &str = "BugsJS coverage before the first test";

/// What one of a bug's files holds.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    /// `test_cov/test_N.json`
    Test(Counters),
    /// `init.json`
    StartUp(Counters),
    /// `maps.json`
    Maps(Vec<MappedFunction>),
    /// `testMap.json`: Mocha's full title for each N.
    Titles(BTreeMap<u32, String>),
    /// A table of functions in `metrics.zip`.
    Extents(Vec<Extent>),
    /// `test_results.json`
    Results(Results),
}

pub fn is_test(text: Text<'_>) -> bool {
    let empty_counters = ["{", "\"s\"", ":", "{", "}", ",", "\"b\"", ":", "{", "}"];
    json::starts(json::first_value(text.content), &empty_counters) && !text.has("\"fnMap\"")
}

pub fn read_test(text: Text<'_>) -> Result<Part, ReadError> {
    Counters::read(text.content).map(Part::Test)
}

/// By content it is ordinary coverage from Istanbul 0.x, whose functions have no `decl`.
pub fn is_start_up(text: Text<'_>) -> bool {
    base_name(text.path) == "init" && text.has("\"fnMap\"") && !text.has("\"decl\"")
}

pub fn read_start_up(text: Text<'_>) -> Result<Part, ReadError> {
    Counters::read(text.content).map(Part::StartUp)
}

/// The maps are JSON inside a JSON string.
pub fn is_maps(text: Text<'_>) -> bool {
    json::starts(text.content, &["\"{"])
}

pub fn read_maps(text: Text<'_>) -> Result<Part, ReadError> {
    Ok(Part::Maps(functions::mapped(&serde_json::from_str::<String>(text.content)?)?))
}

pub fn is_titles(text: Text<'_>) -> bool {
    let key = json::after(text.content, &["{", "\""]).and_then(|rest| rest.split('"').next());
    key.and_then(test_number).is_some() && json::starts(json::first_value(text.content), &["\""])
}

pub fn read_titles(text: Text<'_>) -> Result<Part, ReadError> {
    let titles: IndexMap<&str, String, rustc_hash::FxBuildHasher> = serde_json::from_str(text.content)?;
    let number =
        |key| test_number(key).ok_or_else(|| malformed(format!("\"{key}\" is not of the form test_N")));
    titles
        .into_iter()
        .map(|(key, title)| Ok((number(key)?, title)))
        .collect::<Result<_, _>>()
        .map(Part::Titles)
}

pub fn is_any_metrics(text: Text<'_>) -> bool {
    ["\"ID\",\"Name\",", "ID,Name,LongName,"].iter().any(|header| text.content.starts_with(header))
}

/// Only functions have a number of parameters.
pub fn is_metrics(text: Text<'_>) -> bool {
    is_any_metrics(text) && text.first_lines(1).any(|header| header.contains("NUMPAR"))
}

pub fn read_metrics(text: Text<'_>) -> Result<Part, ReadError> {
    let rows = csv::Reader::from_reader(text.content.as_bytes()).into_deserialize::<Extent>();
    let rows = rows.map(|row| row.map(|row| Extent { path: row.path.replace('\\', "/"), ..row }));
    rows.collect::<Result<_, _>>().map(Part::Extents).map_err(malformed)
}
