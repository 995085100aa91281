//! `testMap.json`: from `test_N` to Mocha's full title.

use indexmap::IndexMap;

use super::Part;
use crate::import::error::ReadError;
use crate::import::formats::{Format, Text, json};
use crate::import::partial::Piece;

pub const TITLES: Format = Format { name: "BugsJS test titles", detect, read };

/// The N of `test_N`.
pub fn test_number(name: &str) -> Option<u32> {
    name.strip_prefix("test_")?.parse().ok()
}

fn detect(text: Text<'_>) -> bool {
    let key = json::after(text.content, &["{", "\""]).and_then(|rest| rest.split('"').next());
    key.and_then(test_number).is_some()
        && json::first_value(text.content).is_some_and(|value| json::after(value, &["\""]).is_some())
}

fn read(text: Text<'_>) -> Result<Piece, ReadError> {
    let titles: IndexMap<&str, String, rustc_hash::FxBuildHasher> = serde_json::from_str(text.content)?;
    let numbered = titles.into_iter().map(|(key, title)| match test_number(key) {
        Some(number) => Ok((number, title)),
        None => Err(ReadError::Malformed(format!("\"{key}\" is not of the form test_N"))),
    });
    Ok(Piece::BugsJs(Part::Titles(numbered.collect::<Result<_, _>>()?)))
}
