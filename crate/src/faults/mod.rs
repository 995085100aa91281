//! Finds the elements that are known to be faulty, from a fix's diff or from a table.

mod diff;
mod locate;
mod patch;
mod table;

pub use diff::{DiffLine, FileDiff, Hunk};
pub use patch::Patch;
pub use table::{FaultRow, FaultTable};

use crate::refusal::Refusal;
use crate::run::ElementId;

/// Faulty functions, then faulty statements, each in ascending order.
pub type Faulty = (Vec<ElementId>, Vec<ElementId>);

/// Why a diff or a table of faults cannot be read. Messages follow the file's name and a colon.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum FaultsError {
    #[error("it has no changes in unified format, as `git diff` or `diff -u` writes them")]
    NoHunks,
    #[error("line {line} is not the hunk header of a diff between two revisions")]
    BadHunkHeader { line: usize },
    #[error("the hunk at line {line} has fewer lines than its header says")]
    ShortHunk { line: usize },
    #[error("it has no header row with the columns bug, file, and line or name")]
    NoHeader,
    #[error("row {row} {problem}")]
    BadRow { row: u64, problem: String },
}

impl Refusal for FaultsError {
    fn code(&self) -> &'static str {
        "malformed-file"
    }
}

#[cfg(test)]
mod tests;
