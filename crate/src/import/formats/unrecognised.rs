//! Describes a file that is in no known format.

use serde::de::IgnoredAny;

use crate::import::content::Content;
use crate::import::text::Text;
use crate::source::paths::{extension, file_name, is_one_of};
use crate::source::text::decode;

const BYTES_SNIFFED: usize = 4096;
const CONFIGURATION: &str = "package.json package-lock.json jsconfig.json jest.config.json babel.config.json";

/// Whether a file is plainly not text, so that decoding all of it would be a waste.
pub fn is_binary(head: &[u8]) -> bool {
    let start = decode(&head[..head.len().min(BYTES_SNIFFED)]);
    start.matches(['\0', char::REPLACEMENT_CHARACTER]).count() > BYTES_SNIFFED / 8
}

pub fn binary(bytes: &[u8]) -> Content {
    match infer::get(bytes) {
        Some(kind) => unknown(
            &format!("a {} file ({}), not test data", kind.extension().to_uppercase(), kind.mime_type()),
            false,
        ),
        None => unknown("binary data, or text that is neither UTF-8 nor UTF-16 with a byte-order mark", true),
    }
}

pub fn content(Text { path, content }: Text<'_>, bytes: &[u8]) -> Content {
    let (name, text) = (file_name(path), content.trim());
    let is_cut_json = || serde_json::from_str::<IgnoredAny>(text).is_err_and(|error| error.is_eof());
    if name.starts_with('.') || name.starts_with("tsconfig.") || is_one_of(name, CONFIGURATION) {
        Content::Ignored("the project's configuration".into())
    } else if text.is_empty() {
        unknown("an empty file", true)
    } else if text.contains('\0') || text.starts_with(['\u{1f}', char::REPLACEMENT_CHARACTER]) {
        binary(bytes)
    } else if text.starts_with(['{', '[', '"']) && is_cut_json() {
        unknown("JSON that is cut short", true)
    } else if is_one_of(extension(path), "csv tsv") {
        unknown("a table, but not one with a header and a row per test of outcomes or call counts", false)
    } else {
        unknown("not coverage or test results in a known format", false)
    }
}

fn unknown(reason: &str, is_damaged: bool) -> Content {
    Content::Unknown { reason: reason.into(), is_damaged }
}
