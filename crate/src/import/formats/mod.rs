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
mod unusable;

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

/// How far into a file its first sign of a format is looked for. Banners and logs may come before it.
const BYTES_SNIFFED: usize = 1 << 16;

/// A file's text.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub path: &'a str,
    pub content: &'a str,
}

impl<'a> Text<'a> {
    /// The start of the text, without leading white space.
    fn head(self) -> &'a str {
        let text = self.content.trim_start();
        (BYTES_SNIFFED..BYTES_SNIFFED + 4).find_map(|end| text.get(..end)).unwrap_or(text)
    }

    /// Several times faster than `str::contains`, which matters since most formats search most files.
    fn has(self, needle: &str) -> bool {
        memchr::memmem::find(self.content.as_bytes(), needle.as_bytes()).is_some()
    }

    fn head_has(self, needle: &str) -> bool {
        Self { content: self.head(), ..self }.has(needle)
    }

    /// Each line with its number and without white space around it, whichever way lines end.
    fn lines(self) -> impl Iterator<Item = (usize, &'a str)> {
        let end = if self.has("\n") { b'\n' } else { b'\r' };
        let mut rest = self.content;
        (1..).map_while(move |number| {
            let length = memchr::memchr(end, rest.as_bytes()).map_or(rest.len(), |at| at + 1);
            let line;
            (line, rest) = rest.split_at(length);
            (length > 0).then(|| (number, line.trim()))
        })
    }

    fn filled_lines(self) -> impl Iterator<Item = (usize, &'a str)> {
        self.lines().filter(|(_, line)| !line.is_empty())
    }

    /// The first lines that hold anything.
    fn first_lines(self, count: usize) -> impl Iterator<Item = &'a str> {
        Self { content: self.head(), ..self }.filled_lines().take(count).map(|(_, line)| line)
    }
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

fn on_line(line: usize, problem: &str) -> ReadError {
    ReadError::Malformed(format!("line {line} {problem}"))
}

fn malformed(cause: &str) -> ReadError {
    ReadError::Malformed(cause.into())
}
