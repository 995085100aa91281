//! Finds files that are too damaged to recognise, by comparing their names with those of files that were read.

use rustc_hash::FxHashMap;

use crate::import::bugsjs::Revision;
use crate::import::content::Content;
use crate::import::error::ImportError;
use crate::import::inventory::Found;
use crate::import::warnings;
use crate::source::paths::{extension, file_name, folder, is_one_of};
use crate::warning::{Warning, WarningCode};

/// Notes and logs may well be empty, even beside data of the same extension.
const LOGS: &str = "txt log out md";
const DATA: &str = "json ndjson gz zip xml info lcov csv tsv tcm";

/// Refuses a damaged file that is named like one that was read. Where that is less sure, it warns.
///
/// A BugsJS bug lists its tests, so there a warning can say exactly what is missing.
pub fn check(found: &[Found<Content>], is_bugsjs: bool) -> Result<Option<Warning>, ImportError> {
    let data =
        found.iter().filter(|(_, it)| !is_bugsjs && (it.has_counts() || matches!(it, Content::Results(_))));
    let peers = data.rev().flat_map(|(file, _)| name_keys(&file.path).map(|key| (key, &file.path)));
    let (peers, mut suspects) = (FxHashMap::from_iter(peers), Vec::new());
    for (file, content) in found {
        let (path, Content::Unknown { reason, is_damaged }) = (&*file.path, content) else { continue };
        let [namesake, neighbour] = name_keys(path).map(|key| peers.get(&key));
        let sure_peer = namesake.or(neighbour.filter(|_| !is_one_of(extension(path), LOGS)));
        if let Some(&peer) = sure_peer.filter(|_| *is_damaged) {
            return Err(ImportError::DamagedFile {
                path: path.into(),
                what: reason.clone(),
                peer: peer.into(),
            });
        }
        let is_needless = is_bugsjs && (Revision::of(path).0 == Revision::Fixed || extension(path) == "csv");
        if namesake.or(neighbour).is_some() || *is_damaged && is_one_of(extension(path), DATA) && !is_needless
        {
            suspects.push(path);
        }
    }
    let template =
        "The ranking may be incomplete: {n} could not be read ({names}). Write them again, or remove them.";
    Ok(warnings::about(WarningCode::IgnoredFiles, suspects, "file", template))
}

/// Files are alike if they have the same name anywhere, or the same extension in the same folder.
fn name_keys(path: &str) -> [(&str, &str); 2] {
    [(file_name(path), "/"), (folder(path), extension(path))]
}
