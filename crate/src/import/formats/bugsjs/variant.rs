//! The three revisions of a bug, which only their folder names tell apart.

use rustc_hash::FxHashSet;

use crate::source::paths::{base_name, file_name, folder};
use crate::unpack::Entry;

pub const UNNEEDED: &str = "from a revision of the bug that is not ranked";

/// In the order of preference for ranking.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variant {
    /// The buggy code with the tests that expose the bug.
    OnlyTestChanges,
    /// Files given without their folder.
    Unnamed,
    /// The buggy code with its old tests.
    Buggy,
    Fixed,
}

impl Variant {
    /// The variant that a file is in, and the path of the bug around it.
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

/// Removes the files that `only_test_changes/` makes needless, which are half of a bug, and gives their paths.
pub fn remove_unneeded(entries: &mut Vec<Entry>) -> Vec<String> {
    let bugs: FxHashSet<String> = (entries.iter().filter(|entry| base_name(&entry.path) == "testMap"))
        .map(|entry| Variant::of(&entry.path))
        .filter(|(variant, _)| *variant == Variant::OnlyTestChanges)
        .map(|(_, bug)| bug.to_owned())
        .collect();
    let is_unneeded = |entry: &mut Entry| match Variant::of(&entry.path) {
        (Variant::Fixed, bug) => bugs.contains(bug),
        (Variant::Buggy, bug) => {
            let name = base_name(&entry.path);
            bugs.contains(bug)
                && (super::test_number(name).is_some() || ["init", "maps", "testMap"].contains(&name))
        }
        _ => false,
    };
    entries.extract_if(.., is_unneeded).map(|entry| entry.path).collect()
}
