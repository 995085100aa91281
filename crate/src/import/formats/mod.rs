//! One module per input format. To add one, write its [`Format`] and list it in [`FORMATS`].

pub mod bugsjs;
mod json;
mod mocha;
pub mod run_file;

use super::error::ReadError;
use super::partial::Piece;

/// In the order in which they are tried.
pub const FORMATS: &[Format] = &[
    bugsjs::COUNTERS,
    bugsjs::MAPS,
    bugsjs::TITLES,
    bugsjs::START_UP,
    bugsjs::METRICS,
    run_file::FORMAT,
    mocha::FORMAT,
];

/// A file's text.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub path: &'a str,
    pub content: &'a str,
}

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
