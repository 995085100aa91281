//! Finds the elements that are known to be faulty, from a fix's diff or from a table.

mod locate;
mod patch;
mod table;

pub use patch::Patch;
pub use table::{FaultRow, FaultTable};

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::refusal::Refusal;
use crate::run::ElementId;
use crate::source::diff::DiffError;

/// The elements that are known to be faulty.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Faults {
    /// Faulty functions.
    pub functions: BTreeSet<ElementId>,
    /// Faulty statements.
    pub statements: BTreeSet<ElementId>,
}

impl Faults {
    /// Whether none is known.
    pub fn is_empty(&self) -> bool {
        self.functions.is_empty() && self.statements.is_empty()
    }

    /// Splits faulty functions into faults.
    pub fn separate(&self, functions: BTreeSet<ElementId>) -> Vec<BTreeSet<ElementId>> {
        functions.into_iter().map(|function| [function].into()).collect()
    }

    /// Adds more.
    pub fn extend(&mut self, more: Self) {
        self.functions.extend(more.functions);
        self.statements.extend(more.statements);
    }
}

/// Why a diff or a table of faults cannot be read. Messages follow the file's name and a colon.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum FaultsError {
    #[error(transparent)]
    Diff(#[from] DiffError),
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
