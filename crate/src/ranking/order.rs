//! The tie rule: which scores count as equal, and the rank that they share.

use std::cmp::Ordering;

use serde::Serialize;
use tsify::Tsify;

use crate::case::Hits;
use crate::run::ElementId;

/// One element's place in a ranking.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tsify)]
pub struct RankedRow {
    /// From 1. Tied elements share the mean of their positions.
    pub rank: f64,
    /// Higher is more suspicious. May be infinite, never NaN.
    pub score: f64,
    /// Hit values, whatever the technique.
    #[serde(flatten)]
    pub hits: Hits,
    /// Its position among the elements of its level.
    pub id: ElementId,
    /// How many elements have this rank, itself included.
    pub tied: usize,
    /// Whether it is known to be faulty.
    pub faulty: bool,
}

/// What elements are ordered by.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Merit {
    pub score: f64,
    pub tie_break: f64,
}

impl Merit {
    /// Better is greater. Scores that agree to 12 significant digits are equal, so that rounding errors split no tie.
    pub fn compare(&self, other: &Self) -> Ordering {
        let digits = |score: f64| format!("{score:.11e}");
        let (a, b) = (self.score, other.score);
        let ties = a == b || ((a - b).abs() <= a.abs() * 1e-10 && digits(a) == digits(b));
        if ties { self.tie_break.total_cmp(&other.tie_break) } else { a.total_cmp(&b) }
    }
}

/// Where one element stands among all.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct RankRange {
    /// How many are better.
    pub above: usize,
    /// How many are equal, itself included.
    pub tied: usize,
}

impl RankRange {
    /// `all` has each merit with the number of elements that have it.
    pub(super) fn among(merit: Merit, all: &[(usize, Merit)]) -> Self {
        all.iter().fold(Self::default(), |place, (count, other)| match other.compare(&merit) {
            Ordering::Greater => Self { above: place.above + count, ..place },
            Ordering::Equal => Self { tied: place.tied + count, ..place },
            Ordering::Less => place,
        })
    }

    /// The mean of the positions that the tie takes up.
    pub fn rank(self) -> f64 {
        self.above as f64 + (self.tied + 1) as f64 / 2.0
    }
}
