//! The per-element sums that every formula starts from, gathered in one pass over the matrix.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::run::{Row, TestId};

/// Sums over the tests of one outcome that cover one element.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tally {
    /// How many such tests there are: ef or ep.
    pub tests: u32,
    /// The element's counts in them: ef* or ep*.
    pub count: f64,
    /// All their counts, of any element: the sum of W(t).
    pub total: f64,
    /// The sum of their [`fingerprint`]s, which tells one set of tests from another.
    pub fingerprint: u64,
}

/// A 64-bit hash of an id. Sums of these are equal for equal sets of ids, and for others by a chance of 1 in 2^64.
pub fn fingerprint(id: u32) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(id)
}

/// A [`Tally`] per element, for the failing and for the passing tests.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Spectrum {
    /// Indexed by element.
    pub failing: Vec<Tally>,
    /// Indexed by element.
    pub passing: Vec<Tally>,
    /// The sum of W(t) over all failing tests.
    pub failing_total: f64,
    /// The sum of W(t) over all passing tests.
    pub passing_total: f64,
}

/// A spectrum, computed on first use. Its passing half can outlive its failing half.
#[derive(Debug, Default)]
pub struct SpectrumCache {
    whole: OnceCell<Spectrum>,
    passing: OnceCell<(Vec<Tally>, f64)>,
}

impl SpectrumCache {
    pub fn get<'a>(
        &self,
        elements: usize,
        [failing, passing]: [&[TestId]; 2],
        row: impl Fn(TestId) -> Cow<'a, Row>,
    ) -> &Spectrum {
        self.whole.get_or_init(|| {
            let (failing, failing_total) = tally(elements, failing, &row);
            let (passing, passing_total) =
                self.passing.get_or_init(|| tally(elements, passing, &row)).clone();
            Spectrum { failing, passing, failing_total, passing_total }
        })
    }

    pub fn forget(&mut self, passing_too: bool) {
        self.whole.take();
        if passing_too {
            self.passing.take();
        }
    }
}

fn tally<'a>(elements: usize, tests: &[TestId], row: impl Fn(TestId) -> Cow<'a, Row>) -> (Vec<Tally>, f64) {
    let mut tallies = vec![Tally::default(); elements];
    let mut total = 0.0;
    for &test in tests {
        let row = row(test);
        total += row.total() as f64;
        add_row(&mut tallies, &row, fingerprint(test));
    }
    (tallies, total)
}

/// A function of its own, because V8 switches to optimised code only between calls.
#[inline(never)]
fn add_row(tallies: &mut [Tally], row: &Row, fingerprint: u64) {
    let total = row.total() as f64;
    for (element, count) in row.iter() {
        if let Some(tally) = tallies.get_mut(element as usize) {
            tally.tests += 1;
            tally.count += count as f64;
            tally.total += total;
            tally.fingerprint = tally.fingerprint.wrapping_add(fingerprint);
        }
    }
}
