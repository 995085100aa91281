//! One module per input format. To add one, write its [`Format`] and list it in [`FORMATS`].

pub mod bugsjs;
mod code;
pub mod gzoltar;
mod istanbul;
mod jest;
mod json;
mod junit;
pub mod label;
mod lcov;
mod mocha;
mod mocha_stream;
pub mod run_file;
mod table;
mod tcm;
mod text;
mod unusable;

pub use text::Text;

use super::error::ReadError;
use super::partial::Piece;

/// In the order in which they are tried: a format whose files may quote another comes before it.
pub const FORMATS: &[Format] = &[
    code::SOURCE,
    bugsjs::COUNTERS,
    bugsjs::MAPS,
    bugsjs::TITLES,
    bugsjs::START_UP,
    bugsjs::METRICS,
    run_file::FORMAT,
    code::DIFF,
    tcm::FORMAT,
    lcov::FORMAT,
    unusable::FORMAT,
    jest::FORMAT,
    istanbul::FORMAT,
    junit::FORMAT,
    mocha_stream::FORMAT,
    mocha::FORMAT,
    gzoltar::MATRIX,
    gzoltar::SPECTRA,
    gzoltar::TESTS,
    table::OUTCOMES,
    table::MATRIX,
];

pub struct Format {
    /// What users are told that the file was taken for.
    pub name: &'static str,
    /// Cheap, and true for a damaged file of this format too, so that the damage is reported.
    pub detect: fn(Text<'_>) -> bool,
    pub read: fn(Text<'_>) -> Result<Piece, ReadError>,
}

pub fn index_of(format: &Format) -> Option<u8> {
    FORMATS.iter().position(|listed| listed.name == format.name).map(|index| index as u8)
}

pub fn name_of(index: Option<u8>) -> &'static str {
    index.and_then(|index| FORMATS.get(usize::from(index))).map_or("unknown", |format| format.name)
}

fn on_line(line: usize, problem: &str) -> ReadError {
    ReadError::Malformed(format!("line {line} {problem}"))
}

fn malformed(cause: &str) -> ReadError {
    ReadError::Malformed(cause.into())
}
