//! How well one ranking finds the known faults.

use std::collections::BTreeSet;

use serde::Serialize;
use tsify::Tsify;

use super::statistics::Sample;
use crate::case::{Analysis, Weights};
use crate::ranking::{RankedRow, Ranking};
use crate::run::{ElementId, Level};

/// Where the best-placed faulty element stands in a ranking.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Measure {
    pub element: ElementId,
    pub rank: f64,
    /// Its rank as a share of all elements.
    pub exam: f64,
    /// The non-faulty elements above it, plus half of those tied with it.
    pub wasted_effort: f64,
    /// The same, with each function weighing its own statements plus one.
    pub wasted_statements: f64,
    /// What the technique counted, if it uses counts.
    pub weights: Option<Weights>,
    /// Wasted effort to each fault, if failing tests run several.
    pub many_faults: Option<FaultEfforts>,
}

/// Wasted effort in a run with several faults. A fault is found at the best placed of its elements.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tsify)]
pub struct FaultEfforts {
    pub faults: usize,
    /// To the one that is found first.
    pub first: f64,
    /// The median over all of them.
    pub median: f64,
    /// To the one that is found last.
    pub last: f64,
}

impl Measure {
    /// Nothing if no faulty element is ranked. `faults` are the elements of each fault that failing tests run.
    pub fn of(ranking: &Ranking, analysis: &Analysis, faults: &[BTreeSet<ElementId>]) -> Option<Self> {
        let elements = analysis.elements(ranking.level);
        let size = |row: &RankedRow| {
            let own = elements[row.id as usize].statements.filter(|_| ranking.level != Level::Statement);
            f64::from(own.unwrap_or(0)) + 1.0
        };
        let best = ranking.rows.iter().find(|row| row.faulty)?;
        let found = faults.iter().filter_map(|fault| ranking.rows.iter().find(|row| fault.contains(&row.id)));
        let efforts = Sample::of(found.map(|row| wasted(ranking, row, |_| 1.0)));
        Some(Self {
            element: best.id,
            rank: best.rank,
            exam: best.rank / ranking.rows.len() as f64,
            wasted_effort: wasted(ranking, best, |_| 1.0),
            wasted_statements: wasted(ranking, best, size),
            weights: ranking.weights,
            many_faults: efforts.filter(|efforts| efforts.count() > 1).map(|efforts| FaultEfforts {
                faults: efforts.count(),
                first: efforts.least(),
                median: efforts.median(),
                last: efforts.greatest(),
            }),
        })
    }
}

/// The cost of the non-faulty rows above `fault`, plus half of that of those tied with it.
fn wasted(ranking: &Ranking, fault: &RankedRow, cost: impl Fn(&RankedRow) -> f64) -> f64 {
    let inspected = ranking.rows.iter().take_while(|row| row.rank <= fault.rank).filter(|row| !row.faulty);
    inspected.fold(0.0, |sum, row| sum + cost(row) * if row.rank < fault.rank { 1.0 } else { 0.5 })
}
