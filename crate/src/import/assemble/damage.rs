//! Finds files that are too damaged to recognise, by the company they keep.

use rustc_hash::FxHashMap;

use crate::import::formats::bugsjs::Variant;
use crate::import::partial::{Found, Piece};
use crate::import::{ImportError, warnings};
use crate::source::paths::{extension, file_name, folder, is_one_of};
use crate::warning::{Warning, WarningCode};

/// Notes and logs may well be empty, even beside data of the same extension.
const LOGS: &str = "txt log out md";
const DATA: &str = "json ndjson gz zip xml info lcov csv tsv tcm";

/// Refuses a damaged file that is named like one that was read. Where that is less sure, it warns.
///
/// A BugsJS bug lists its tests, so there a warning can say exactly what is missing.
pub fn check(found: &[Found], is_bugsjs: bool) -> Result<Option<Warning>, ImportError> {
    let unknown = || {
        found.iter().filter_map(|found| match &found.piece {
            Piece::Unknown { reason, is_damaged } => Some((&*found.path, reason, *is_damaged)),
            _ => None,
        })
    };
    let mut peers: FxHashMap<(&str, &str), &str> = FxHashMap::default();
    if !is_bugsjs && unknown().next().is_some() {
        for Found { path, .. } in found.iter().filter(|found| is_data(&found.piece)) {
            for likeness in likenesses(path) {
                peers.entry(likeness).or_insert(path);
            }
        }
    }

    let mut suspects = Vec::new();
    for (path, reason, is_damaged) in unknown() {
        let [namesake, neighbour] = likenesses(path).map(|likeness| peers.get(&likeness));
        let sure_peer = namesake.or(neighbour.filter(|_| !is_one_of(extension(path), LOGS)));
        if is_damaged && let Some(&peer) = sure_peer {
            return Err(ImportError::DamagedFile {
                path: path.into(),
                what: reason.clone(),
                peer: peer.into(),
            });
        }
        let is_needless = is_bugsjs && (Variant::of(path).0 == Variant::Fixed || extension(path) == "csv");
        if namesake.or(neighbour).is_some() || is_damaged && is_one_of(extension(path), DATA) && !is_needless
        {
            suspects.push(path);
        }
    }
    let template = "The ranking may be incomplete: {n} could not be read ({names}).";
    Ok(warnings::about(WarningCode::IgnoredFiles, &suspects, "file", template))
}

fn is_data(piece: &Piece) -> bool {
    matches!(piece, Piece::Case(_) | Piece::Coverage(_) | Piece::Results(_) | Piece::GZoltar(_))
}

/// The same name anywhere, and the same extension in the same folder.
fn likenesses(path: &str) -> [(&str, &str); 2] {
    [(file_name(path), "/"), (folder(path), extension(path))]
}
