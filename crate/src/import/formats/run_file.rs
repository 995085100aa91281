//! Tells a run file from other files. `crate::run_file` reads it.

use std::io::BufRead;

use crate::case::Case;
use crate::import::error::ReadError;
use crate::import::json;
use crate::import::text::Text;
use crate::limits::Limit;
use crate::run_file::{self, FORMAT_NAME};
use crate::unpack::File;

pub const NAME: &str = "a run file";

/// The room that a run file gets beyond the limit on file size, for each `[` in it: that is, for each count.
const BYTES_PER_LIST: u64 = 32;

pub fn detect(start: &str) -> bool {
    let is_value_of_format = |at: usize| {
        start[..at].trim_end().strip_suffix(':').is_some_and(|key| key.trim_end().ends_with("\"format\""))
    };
    json::starts(start, &["{", "\""])
        && memchr::memmem::find_iter(start.as_bytes(), &format!("\"{FORMAT_NAME}\"")).any(is_value_of_format)
}

pub fn read(text: Text<'_>) -> Result<Case, ReadError> {
    let bytes = text.content.as_bytes();
    run_file::read_quickly(bytes).map_or_else(|| run_file::read(|| Ok(bytes)), Ok)
}

/// Reads a run file without ever holding its text, which may be larger than other files are allowed to be.
pub fn read_stream(file: File<'_>) -> Result<Case, ReadError> {
    if let Some(case) = run_file::read_quickly(file.reader()?) {
        return Ok(case);
    }
    check_size(file)?;
    run_file::read(|| Ok(file.reader()?))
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
