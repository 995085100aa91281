//! What was edited since the code last worked.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::source::diff::{self, DiffError, DiffLine, FileDiff};

/// The difference between an earlier revision and the code that ran.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Change {
    /// What the code was compared with, such as `main`.
    #[serde(default)]
    pub since: Option<String>,
    /// The files that differ and still exist: tests and data too.
    pub files: Vec<ChangedFile>,
}

/// The edits to one file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ChangedFile {
    /// Relative to the project.
    pub path: String,
    /// Whether the earlier revision lacks it.
    #[serde(default)]
    pub is_new: bool,
    /// In order of lines.
    pub hunks: Vec<ChangedLines>,
}

/// Lines that replaced others. Either side may be empty.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct ChangedLines {
    /// The first of today's lines, or the one that follows a deletion.
    pub line: u32,
    /// How many of today's lines there are.
    pub added: u32,
    /// The text of each line that they replaced.
    pub removed: Vec<String>,
}

impl Change {
    /// Reads a unified diff that leads to the code that ran. An empty text is a change of nothing.
    pub fn parse(text: &str, since: Option<String>) -> Result<Self, DiffError> {
        let files = match diff::parse(text) {
            // Git lists renames, modes and binary files without hunks.
            Err(DiffError::NoHunks) if text.trim().is_empty() || text.starts_with("diff --git ") => {
                Vec::new()
            }
            files => files?,
        };
        Self::of(&files, since)
    }

    pub fn of(files: &[FileDiff], since: Option<String>) -> Result<Self, DiffError> {
        let files: Vec<_> = files.iter().filter_map(ChangedFile::of).collect();
        if let Some(path) = files.iter().map(|file| &file.path).duplicates().next() {
            return Err(DiffError::FileTwice(path.clone()));
        }
        Ok(Self { since, files })
    }
}

impl ChangedFile {
    /// The first hunk that touches any of some lines.
    pub fn hunk_within(&self, lines: std::ops::RangeInclusive<u32>) -> Option<&ChangedLines> {
        let first = self.hunks.partition_point(|hunk| hunk.touched().end() < lines.start());
        self.hunks.get(first).filter(|hunk| hunk.touched().start() <= lines.end())
    }

    fn of(diff: &FileDiff) -> Option<Self> {
        let mut growth = 0_i64;
        let hunks =
            diff.hunks.iter().flat_map(diff::Hunk::edits).map(|(before, lines): (u32, &[DiffLine])| {
                let removed: Vec<_> =
                    lines.iter().filter(|line| line.old.is_some()).map(|line| line.text.clone()).collect();
                let added = (lines.len() - removed.len()) as u32;
                let after_deletion = (i64::from(before) + 1 + growth).clamp(1, u32::MAX.into()) as u32;
                growth += i64::from(added) - removed.len() as i64;
                ChangedLines {
                    line: lines.iter().find_map(|line| line.new).unwrap_or(after_deletion),
                    added,
                    removed,
                }
            });
        Some(Self { path: diff.new_path.clone()?, is_new: diff.old_path.is_none(), hunks: hunks.collect() })
    }
}

impl ChangedLines {
    /// Today's lines that it added or altered, or those on both sides of a deletion.
    pub fn touched(&self) -> std::ops::RangeInclusive<u32> {
        match self.added {
            0 => self.line.saturating_sub(1)..=self.line,
            added => self.line..=self.line.saturating_add(added - 1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_series_of_patches_to_one_file_is_refused() {
        let text = "--- a/a.js\n+++ b/a.js\n@@ -1 +1 @@\n-a\n+b\n".repeat(2);
        assert!(matches!(Change::parse(&text, None), Err(DiffError::FileTwice(path)) if path == "a.js"));
    }

    #[test]
    fn hunks_are_placed_in_today_s_file_without_their_context() {
        let text = "--- a/a.js\n+++ b/a.js\n@@ -1,5 +1,6 @@\n a\n-b\n+B\n+B2\n+B3\n c\n-d\n e\n\
                    --- a/gone.js\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n";
        let [file] = &Change::parse(text, None).unwrap().files[..] else {
            panic!("a deleted file has no lines")
        };
        let hunks: Vec<_> =
            file.hunks.iter().map(|hunk| (hunk.touched(), hunk.added, hunk.removed.concat())).collect();
        assert_eq!(hunks, [(2..=4, 3, "b".into()), (5..=6, 0, "d".into())]);
    }

    #[test]
    fn no_difference_is_a_change_but_other_text_is_not() {
        assert_eq!(Change::parse("", None), Ok(Change::default()));
        assert_eq!(Change::parse("hello", None), Err(DiffError::NoHunks));
    }
}
