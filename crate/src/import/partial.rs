//! What has been read so far.

use serde::{Deserialize, Serialize};

use super::formats::bugsjs;
use super::results::Results;
use crate::limits::Limit;
use crate::run::Run;

/// What one file holds.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Piece {
    /// Elements, tests and counts together.
    Run(Box<Run>),
    /// Outcomes by title.
    Results(Results),
    /// One of the files of a BugsJS bug.
    BugsJs(bugsjs::Part),
    /// Nothing of use, and why: a phrase that follows "ignored:".
    Ignored(String),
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
    cells: u64,
    tests: u64,
}

impl PartialRun {
    /// Adds a piece, checking the limits now so that a refusal comes before memory runs out.
    pub fn push(&mut self, found: Found) -> Result<(), Limit> {
        let (tests, cells) = match &found.piece {
            Piece::Run(run) => (run.tests.len() as u64, run.cell_count()),
            Piece::BugsJs(bugsjs::Part::Test(counters)) => (1, counters.row.len() as u64),
            _ => (0, 0),
        };
        self.tests += tests;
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
        other.found.into_iter().try_for_each(|found| self.push(found))
    }

    /// The pieces by path, so that the order in which they were read leaves no trace.
    pub fn into_sorted(mut self) -> (Vec<Found>, bugsjs::Layouts) {
        self.found.sort_by(|a, b| a.path.cmp(&b.path));
        (self.found, self.layouts)
    }
}
