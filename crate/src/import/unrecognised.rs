//! What can be said of a file in no known format.

use serde::de::IgnoredAny;

use super::decode::decode;
use super::partial::Piece;
use crate::source::paths::{extension, file_name, is_one_of};

const BYTES_SNIFFED: usize = 4096;

/// Listed, because `infer::get` would link a hundred more kinds into the page.
const LIKELY_MISTAKES: [(infer::Matcher, &str, &str); 10] = [
    (infer::image::is_jpeg, "JPEG", "image/jpeg"),
    (infer::image::is_png, "PNG", "image/png"),
    (infer::image::is_gif, "GIF", "image/gif"),
    (infer::image::is_webp, "WebP", "image/webp"),
    (infer::archive::is_pdf, "PDF", "application/pdf"),
    (infer::archive::is_7z, "7z", "application/x-7z-compressed"),
    (infer::archive::is_rar, "RAR", "application/vnd.rar"),
    (infer::archive::is_xz, "XZ", "application/x-xz"),
    (infer::archive::is_bz2, "bzip2", "application/x-bzip2"),
    (infer::archive::is_zst, "Zstandard", "application/zstd"),
];

/// Whether a file is plainly not text, so that decoding all of it would be a waste.
pub fn is_binary(head: &[u8]) -> bool {
    let (start, _) = decode(&head[..head.len().min(BYTES_SNIFFED)]);
    start.matches(['\0', char::REPLACEMENT_CHARACTER]).count() > BYTES_SNIFFED / 8
}

pub fn binary(bytes: &[u8]) -> Piece {
    match LIKELY_MISTAKES.iter().find(|(is_kind, ..)| is_kind(bytes)) {
        Some((_, name, mime_type)) => Piece::Unknown {
            reason: format!("a {name} file ({mime_type}), not test data"),
            is_damaged: false,
        },
        None => damaged("binary data, or text that is neither UTF-8 nor UTF-16 with a byte-order mark"),
    }
}

pub fn piece(path: &str, bytes: &[u8], content: &str) -> Piece {
    let text = content.trim();
    let is_cut_json = || serde_json::from_str::<IgnoredAny>(text).is_err_and(|error| error.is_eof());
    if is_configuration(file_name(path)) {
        Piece::Ignored("the project's configuration".into())
    } else if text.is_empty() {
        damaged("an empty file")
    } else if text.contains('\0') || text.starts_with(['\u{1f}', char::REPLACEMENT_CHARACTER]) {
        binary(bytes)
    } else if text.starts_with(['{', '[', '"']) && is_cut_json() {
        damaged("JSON that is cut short")
    } else if is_one_of(extension(path), "csv tsv") {
        let reason =
            "a table, but not one with a header and a row per test of outcomes or call counts".into();
        Piece::Unknown { reason, is_damaged: false }
    } else {
        Piece::Unknown { reason: "not coverage or test results in a known format".into(), is_damaged: false }
    }
}

fn damaged(reason: &str) -> Piece {
    Piece::Unknown { reason: reason.into(), is_damaged: true }
}

fn is_configuration(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("tsconfig.")
        || is_one_of(name, "package.json package-lock.json jsconfig.json jest.config.json babel.config.json")
}
