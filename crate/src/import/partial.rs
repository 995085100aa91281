//! What has been read so far.

use serde::{Deserialize, Serialize};

use super::coverage::{Coverage, Maps};
use super::formats::{bugsjs, gzoltar};
use super::order;
use super::results::Results;
use crate::case::Case;
use crate::case::faults::Patch;
use crate::limits::Limit;

/// What one file holds.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Piece {
    /// Elements, tests and counts together.
    Case(Box<Case>),
    /// Counts without outcomes.
    Coverage(Box<Coverage>),
    /// Outcomes by title.
    Results(Results),
    /// One of the files of a BugsJS bug.
    BugsJs(bugsjs::Part),
    /// GZoltar's matrix, or the names of its columns.
    GZoltar(gzoltar::Part),
    /// A program's text.
    Source(String),
    /// The fix, which shows where the fault is.
    Patch(Patch),
    /// Nothing of use, and why: a phrase that follows "ignored:".
    Ignored(String),
    /// Test data that cannot serve: a phrase that says what it is and what to use instead.
    Unusable(String),
    /// No known format. It may be what is left of a file that was needed.
    Unknown { reason: String, is_damaged: bool },
}

impl From<Case> for Piece {
    fn from(case: Case) -> Self {
        Self::Case(Box::new(case))
    }
}

/// A piece and where it came from.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Found {
    pub path: String,
    /// An index into the table of formats, if the file was recognised.
    pub format: Option<u8>,
    pub piece: Piece,
}

/// Pieces in no particular order, so that merging is concatenation.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct PartialRun {
    found: Vec<Found>,
    /// Kept apart from the files that use them, since thousands of files share one.
    pub layouts: bugsjs::Layouts,
    /// Likewise.
    pub maps: Maps,
    cells: u64,
    tests: u64,
}

impl PartialRun {
    /// Adds a piece, checking the limits now so that a refusal comes before memory runs out.
    pub fn push(&mut self, mut found: Found) -> Result<(), Limit> {
        let (tests, cells) = match &mut found.piece {
            Piece::Case(case) => (case.run.tests.len(), case.run.cell_count()),
            Piece::BugsJs(bugsjs::Part::Test(counters)) => (1, counters.row.len() as u64),
            Piece::GZoltar(gzoltar::Part::Matrix(matrix)) => {
                (matrix.run.tests.len(), matrix.run.cell_count())
            }
            Piece::Coverage(coverage) | Piece::Results(Results { coverage: Some(coverage), .. }) => {
                self.maps.extend(std::mem::take(&mut coverage.maps));
                (coverage.samples.len(), coverage.cell_count())
            }
            _ => (0, 0),
        };
        self.tests += tests as u64;
        self.cells += cells;
        Limit::Tests.check(self.tests)?;
        Limit::Counts.check(self.cells)?;
        self.found.try_reserve(1)?;
        self.found.push(found);
        Ok(())
    }

    pub fn ignore(&mut self, path: String, reason: &str) {
        self.found.push(Found { path, format: None, piece: Piece::Ignored(reason.into()) });
    }

    pub fn merge(&mut self, other: Self) -> Result<(), Limit> {
        self.layouts.extend(other.layouts);
        self.maps.extend(other.maps);
        other.found.into_iter().try_for_each(|found| self.push(found))
    }

    /// The pieces by path, so that the order in which they were read leaves no trace.
    pub fn take_sorted(&mut self) -> Vec<Found> {
        order::sort(&mut self.found, |a, b| a.path.cmp(&b.path));
        std::mem::take(&mut self.found)
    }
}
