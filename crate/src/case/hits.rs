//! How many failing and passing tests ran something.

use serde::Serialize;
use tsify::Tsify;

use crate::wording::{counted, grouped};

/// The four hit values.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Tsify)]
pub struct Hits {
    /// Failing tests that cover it.
    pub ef: u32,
    /// Passing tests that cover it.
    pub ep: u32,
    /// Failing tests that do not.
    pub nf: u32,
    /// Passing tests that do not.
    pub np: u32,
}

impl Hits {
    /// In the order in which formulas take them.
    pub fn values(self) -> [f64; 4] {
        [self.ef, self.ep, self.nf, self.np].map(f64::from)
    }

    /// The Ochiai coefficient, from 0 to 1.
    pub fn ochiai(self) -> f64 {
        let [ef, ep, nf, _] = self.values();
        if self.ef == 0 { 0.0 } else { ef / ((ef + nf) * (ef + ep)).sqrt() }
    }

    /// Such as `both failing tests and 3 of 727 passing`.
    pub fn in_words(self) -> String {
        let number = |count: u32| grouped(count.into());
        let failing = match (self.ef, self.nf) {
            (0, _) => "no failing test".into(),
            (1, 0) => "the failing test".into(),
            (2, 0) => "both failing tests".into(),
            (ef, 0) => format!("all {}", counted(ef as usize, "failing test")),
            (ef, nf) => format!("{} of {} failing tests", number(ef), number(ef + nf)),
        };
        match (self.ep, self.np) {
            (0, 0) => failing,
            (0, _) => format!("{failing} and no passing test"),
            (ep, np) => format!("{failing} and {} of {} passing", number(ep), number(ep + np)),
        }
    }
}
