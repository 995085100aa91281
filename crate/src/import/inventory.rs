//! What each file was taken for, and what is still missing.

use serde::Serialize;
use tsify::Tsify;

/// A benchmark has thousands of files of one kind; their first paths say enough.
const PATHS_KEPT: usize = 100;

/// An account of every file that was given.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Tsify)]
pub struct Inventory {
    /// The files, grouped by what became of them.
    pub files: Vec<Finding>,
    /// What has to be added before there can be a ranking, as sentences.
    pub missing: Vec<String>,
}

/// Files that were all taken for the same thing, or all ignored for the same reason.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Tsify)]
pub struct Finding {
    /// The format they were read as, or why they were ignored.
    pub what: String,
    /// Whether they were used.
    pub used: bool,
    /// How many there are.
    pub count: usize,
    /// The paths of the first hundred.
    pub paths: Vec<String>,
}

impl Inventory {
    pub(super) fn used(&mut self, path: &str, format: &str) {
        self.add(path, format, true);
    }

    pub(super) fn ignored(&mut self, path: &str, reason: &str) {
        self.add(path, reason, false);
    }

    fn add(&mut self, path: &str, what: &str, used: bool) {
        let known = self.files.iter().position(|finding| finding.used == used && finding.what == what);
        let index = known.unwrap_or_else(|| {
            self.files.push(Finding { what: what.into(), used, count: 0, paths: Vec::new() });
            self.files.len() - 1
        });
        let finding = &mut self.files[index];
        finding.count += 1;
        if finding.paths.len() < PATHS_KEPT {
            finding.paths.push(path.into());
        }
    }
}
