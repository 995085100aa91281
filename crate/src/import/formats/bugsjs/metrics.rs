//! The tables of `metrics.zip`, which give each function's end and size.

use serde::{Deserialize, Serialize};

use super::Part;
use crate::import::error::ReadError;
use crate::import::formats::{Format, Text};
use crate::import::partial::Piece;

pub const METRICS: Format = Format { name: "BugsJS function metrics", detect, read };

/// A row of `*-Function.csv` or `*-Method.csv`.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Extent {
    pub path: String,
    pub line: u32,
    pub column: i32,
    pub end_line: u32,
    pub end_column: i32,
    #[serde(rename = "NOS")]
    pub statements: u32,
}

fn detect(text: Text<'_>) -> bool {
    ["\"ID\",\"Name\",", "ID,Name,LongName,"].iter().any(|header| text.content.starts_with(header))
}

fn read(text: Text<'_>) -> Result<Piece, ReadError> {
    let mut table = csv::Reader::from_reader(text.content.as_bytes());
    if !table.headers()?.iter().any(|column| column == "NUMPAR") {
        return Ok(Piece::Ignored("metrics of something other than functions".into()));
    }
    let rows = table
        .deserialize()
        .map(|row| row.map(|row: Extent| Extent { path: row.path.replace('\\', "/"), ..row }));
    Ok(Piece::BugsJs(Part::Extents(rows.collect::<Result<_, _>>()?)))
}
