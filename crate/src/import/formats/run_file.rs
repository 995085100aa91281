//! Tells a run file from other files. `crate::run_file` reads it.

use std::io::BufRead;

use super::{Format, json};
use crate::import::error::ReadError;
use crate::import::partial::Piece;
use crate::limits::Limit;
use crate::run_file::{FORMAT_NAME, read};
use crate::unpack::File;

pub const FORMAT: Format = Format {
    name: "a run file",
    detect: |text| names_the_format(text.content),
    read: |text| read(|| Ok(text.content.as_bytes())).map(Piece::from),
};

/// The room that a run file gets beyond the limit on file size, for each `[` in it: that is, for each count.
const BYTES_PER_LIST: u64 = 32;

/// Whether a large file is a run file.
pub fn starts(head: &[u8]) -> bool {
    head.utf8_chunks().next().is_some_and(|text| names_the_format(text.valid()))
}

/// Reads a run file without ever holding its text, which may be larger than other files are allowed to be.
pub fn read_stream(file: File<'_>) -> Result<Piece, ReadError> {
    check_size(file)?;
    read(|| Ok(file.reader()?)).map(Piece::from)
}

fn names_the_format(content: &str) -> bool {
    let value = format!("\"{FORMAT_NAME}\"");
    let is_value_of_format = |at: usize| {
        content[..at].trim_end().strip_suffix(':').is_some_and(|key| key.trim_end().ends_with("\"format\""))
    };
    json::after(content, &["{", "\""]).is_some()
        && memchr::memmem::find_iter(content.as_bytes(), &value).any(is_value_of_format)
}

/// Far quicker than parsing, so a bomb that only starts like a run file is refused at once.
fn check_size(file: File<'_>) -> Result<(), ReadError> {
    let (mut reader, mut bytes, mut lists) = (file.reader()?, 0, 0);
    loop {
        let chunk = reader.fill_buf().map_err(|cause| file.failed(cause))?;
        let length = chunk.len();
        if length == 0 {
            return Ok(());
        }
        bytes += length as u64;
        lists += memchr::memchr_iter(b'[', chunk).count() as u64;
        Limit::FileBytes.check(bytes.saturating_sub(lists * BYTES_PER_LIST))?;
        // Halved, to leave room for the lists that are not counts.
        Limit::Counts.check(lists / 2)?;
        reader.consume(length);
    }
}
