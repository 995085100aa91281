//! A few columns of the count matrix, for the heat map.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::bundles::{Bundle, Columns};
use crate::case::{Analysis, Coverage, SelectError, Weights};
use crate::run::{ElementId, Level, TestId};

/// Which part of which matrix a view shows.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Tsify)]
pub struct Slice {
    /// What the elements are.
    pub level: Level,
    /// What the counts count.
    pub weights: Weights,
    /// The elements, in the view's order.
    pub elements: Vec<ElementId>,
}

/// The selected tests, folded by which elements of a slice they reach.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct Grid {
    /// The failing tests.
    pub failing: Vec<Bundle>,
    /// The passing tests.
    pub passing: Vec<Bundle>,
}

impl Slice {
    pub(super) fn coverage<'a>(&self, analysis: &'a Analysis) -> Result<Coverage<'a>, SelectError> {
        let coverage = match self.weights {
            Weights::Calls => analysis.coverage_with_reads(self.level)?,
            Weights::Stacks => analysis.coverage(self.level, self.weights)?,
        };
        let count = coverage.elements().len();
        self.elements.iter().try_for_each(|&id| SelectError::check_id("element", id, count))?;
        Ok(coverage)
    }
}

/// Every selected test, folded.
pub fn grid(analysis: &Analysis, slice: &Slice) -> Result<Grid, SelectError> {
    let coverage = slice.coverage(analysis)?;
    let columns = Columns::new(coverage, &slice.elements);
    Ok(Grid { failing: columns.fold(coverage.failing()), passing: columns.fold(coverage.passing()) })
}

/// A row for each of these tests.
pub fn unfolded(analysis: &Analysis, slice: &Slice, tests: &[TestId]) -> Result<Vec<Bundle>, SelectError> {
    let columns = Columns::new(slice.coverage(analysis)?, &slice.elements);
    Ok(tests.iter().map(|&test| columns.single(test)).collect())
}
