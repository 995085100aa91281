//! The three revisions of a bug, which only their folder names tell apart.

use rustc_hash::FxHashSet;

use crate::source::paths::{base_name, file_name, folder};
use crate::unpack::Entry;

pub const UNNEEDED: &str = "from a revision of the bug that is not ranked";

/// In the order of preference for ranking.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Revision {
    /// The buggy code with the tests that expose the bug.
    OnlyTestChanges,
    /// Files given without their folder.
    Unnamed,
    /// The buggy code with its old tests.
    Buggy,
    Fixed,
}

impl Revision {
    /// The revision that a file is in, and the path of the bug around it.
    pub fn of(path: &str) -> (Self, &str) {
        let mut inner = folder(path);
        while !inner.is_empty() {
            let (bug, name) = (folder(inner), file_name(inner));
            match name.strip_suffix(".zip").unwrap_or(name) {
                "only_test_changes" => return (Self::OnlyTestChanges, bug),
                "buggy" => return (Self::Buggy, bug),
                "fixed" => return (Self::Fixed, bug),
                _ => inner = bug,
            }
        }
        (Self::Unnamed, "")
    }
}

/// The N of `test_N`.
pub fn test_number(name: &str) -> Option<u32> {
    name.strip_prefix("test_")?.parse().ok()
}

/// Removes the files that are not needed when `only_test_changes/` is there, and gives their paths
/// with the reason.
pub fn remove_unneeded(entries: &mut Vec<Entry>) -> Vec<(String, &'static str)> {
    let bugs: FxHashSet<String> = (entries.iter().filter(|entry| base_name(&entry.path) == "testMap"))
        .map(|entry| Revision::of(&entry.path))
        .filter(|(revision, _)| *revision == Revision::OnlyTestChanges)
        .map(|(_, bug)| bug.to_owned())
        .collect();
    let is_unneeded = |entry: &mut Entry| match Revision::of(&entry.path) {
        (Revision::Fixed, bug) => bugs.contains(bug),
        (Revision::Buggy, bug) => {
            let name = base_name(&entry.path);
            bugs.contains(bug) && (test_number(name).is_some() || ["init", "maps", "testMap"].contains(&name))
        }
        _ => false,
    };
    entries.extract_if(.., is_unneeded).map(|entry| (entry.path, UNNEEDED)).collect()
}
