//! The per-element sums that every formula starts from, gathered in one pass over the matrix.

use std::cell::OnceCell;

use super::Coverage;
use crate::run::{Row, TestId};

/// Sums over the tests of one outcome that cover one element.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tally {
    /// How many such tests there are: ef or ep.
    pub tests: u32,
    /// The element's counts in them: ef* or ep*.
    pub count: f64,
    /// All their counts, of any element: the sum of W(t).
    pub weight: f64,
}

/// A [`Tally`] per element, for the failing and for the passing tests.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Spectrum {
    /// Indexed by element.
    pub failing: Vec<Tally>,
    /// Indexed by element.
    pub passing: Vec<Tally>,
    /// The sum of W(t) over all failing tests.
    pub failing_weight: f64,
    /// The sum of W(t) over all passing tests.
    pub passing_weight: f64,
}

/// A spectrum, computed on first use. Its passing half can outlive its failing half.
#[derive(Debug, Default)]
pub struct SpectrumCache {
    whole: OnceCell<Spectrum>,
    passing: OnceCell<(Vec<Tally>, f64)>,
}

impl SpectrumCache {
    pub fn get(&self, coverage: &Coverage<'_>) -> &Spectrum {
        self.whole.get_or_init(|| {
            let (failing, failing_weight) = tally(coverage, coverage.failing());
            let (passing, passing_weight) =
                self.passing.get_or_init(|| tally(coverage, coverage.passing())).clone();
            Spectrum { failing, passing, failing_weight, passing_weight }
        })
    }

    pub fn forget(&mut self, passing_too: bool) {
        self.whole.take();
        if passing_too {
            self.passing.take();
        }
    }
}

fn tally(coverage: &Coverage<'_>, tests: &[TestId]) -> (Vec<Tally>, f64) {
    let mut tallies = vec![Tally::default(); coverage.elements().len()];
    let mut total_weight = 0.0;
    for &test in tests {
        let row = coverage.row(test);
        total_weight += row.total() as f64;
        add_row(&mut tallies, &row);
    }
    (tallies, total_weight)
}

/// A function of its own, because V8 switches to optimised code only between calls.
#[inline(never)]
fn add_row(tallies: &mut [Tally], row: &Row) {
    let weight = row.total() as f64;
    for (element, count) in row.iter() {
        if let Some(tally) = tallies.get_mut(element as usize) {
            tally.tests += 1;
            tally.count += count as f64;
            tally.weight += weight;
        }
    }
}
