//! The program itself: its sources, and the diff of its fix.

use super::{Format, json};
use crate::case::faults::Patch;
use crate::import::error::ReadError;
use crate::import::partial::Piece;
use crate::source::paths;

/// Known by its name, since a source serves only if its path matches covered code.
pub const SOURCE: Format = Format {
    name: "source code",
    detect: |text| paths::is_source(text.path) && json::after(text.content, &["{", "\""]).is_none(),
    read: |text| Ok(Piece::Source(text.content.into())),
};

pub const DIFF: Format = Format {
    name: "the diff of a fix",
    detect: |text| Patch::looks_like(text.head().as_bytes()) && !text.has("\"fullTitle\": \""),
    read: |text| {
        Patch::parse(text.content).map(Piece::Patch).map_err(|cause| ReadError::Malformed(cause.to_string()))
    },
};
