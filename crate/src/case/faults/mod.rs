//! Finds the elements that are known to be faulty, from a fix's diff or from a table.

mod edits;
mod fit;
mod locate;
mod patch;
mod table;

pub use fit::DiffSide;
pub use patch::Patch;
pub use table::{FaultRow, FaultTable};

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::refusal::Refusal;
use crate::run::ElementId;
use crate::source::diff::DiffError;

/// The elements that are known to be faulty.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Faults {
    pub functions: BTreeSet<ElementId>,
    pub statements: BTreeSet<ElementId>,
    /// Which fault a function is a part of, where the input says.
    pub numbers: BTreeSet<(ElementId, u32)>,
}

impl Faults {
    pub fn is_empty(&self) -> bool {
        self.functions.is_empty() && self.statements.is_empty()
    }

    /// Marks a function as a part of these faults.
    pub fn mark(&mut self, function: ElementId, numbers: impl IntoIterator<Item = u32>) {
        self.functions.insert(function);
        self.numbers.extend(numbers.into_iter().map(|number| (function, number)));
    }

    /// Splits faulty functions into faults. One that has no number is a fault of its own.
    pub fn separate(&self, mut functions: BTreeSet<ElementId>) -> Vec<BTreeSet<ElementId>> {
        let mut numbered = BTreeMap::<_, BTreeSet<_>>::new();
        for &(function, number) in &self.numbers {
            numbered.entry(number).or_default().insert(function);
            functions.remove(&function);
        }
        numbered.into_values().chain(functions.into_iter().map(|function| [function].into())).collect()
    }

    pub fn extend(&mut self, more: Self) {
        self.functions.extend(more.functions);
        self.statements.extend(more.statements);
        self.numbers.extend(more.numbers);
    }
}

/// Why a diff or a table of faults cannot be read. Messages follow the file's name and a colon.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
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
