//! The words of all tests' titles. One that few titles have says more about a failure.

use rustc_hash::FxHashMap;

use super::words::{is_filler, stem, words};
use crate::run::{Test, TestId};

/// The tests that have each stem in their title.
pub struct Titles {
    having: FxHashMap<String, Vec<TestId>>,
    count: usize,
}

impl Titles {
    pub fn of(tests: &[Test]) -> Self {
        // Titles repeat themselves, so each distinct piece is cut into words only once.
        let mut by_piece: FxHashMap<&str, Vec<TestId>> = FxHashMap::default();
        for (id, test) in (0..).zip(tests) {
            test.name.split_ascii_whitespace().for_each(|piece| by_piece.entry(piece).or_default().push(id));
        }
        let mut having: FxHashMap<String, Vec<TestId>> = FxHashMap::default();
        for (piece, tests) in by_piece {
            for word in words(piece).filter(|word| !is_filler(word)) {
                having.entry(stem(word)).or_default().extend(&tests);
            }
        }
        for tests in having.values_mut() {
            tests.sort_unstable();
            tests.dedup();
        }
        Self { having, count: tests.len() }
    }

    pub fn having(&self, stem: &str) -> &[TestId] {
        self.having.get(stem).map_or(&[], Vec::as_slice)
    }

    /// About 1 for a stem in one title of fifty, and 0 for one in all.
    pub fn rarity(&self, stem: &str) -> f64 {
        libm::log((self.count as f64 + 0.5) / (self.having(stem).len() as f64 + 0.5)) / 4.0
    }
}
