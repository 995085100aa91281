//! How well one ranking finds the known faults.

use serde::Serialize;
use tsify::Tsify;

use crate::case::{Analysis, Weights};
use crate::ranking::{RankOptions, Ranking};
use crate::run::{ElementId, Level};

/// Where the best-placed faulty element stands in a ranking.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Measure {
    /// That element.
    pub element: ElementId,
    /// Its rank.
    pub rank: f64,
    /// Its rank as a share of all elements.
    pub exam: f64,
    /// The sound elements above it, plus half of those tied with it.
    pub wasted_effort: f64,
    /// The same, with each function weighing its own statements plus one.
    pub wasted_statements: f64,
    /// What the technique counted, if it uses counts.
    pub weights: Option<Weights>,
}

impl Measure {
    /// Nothing if no faulty element is ranked.
    pub fn of(ranking: &Ranking, analysis: &Analysis) -> Option<Self> {
        let elements = analysis.elements(ranking.level);
        let best = ranking.rows.iter().find(|entry| entry.faulty)?;
        let (mut wasted_effort, mut wasted_statements) = (0.0, 0.0);
        let inspected = ranking.rows.iter().take_while(|entry| entry.rank <= best.rank);
        for entry in inspected.filter(|entry| !entry.faulty) {
            let share = if entry.rank < best.rank { 1.0 } else { 0.5 };
            let own = elements[entry.id as usize].statements.filter(|_| ranking.level != Level::Statement);
            wasted_effort += share;
            wasted_statements += share * (f64::from(own.unwrap_or(0)) + 1.0);
        }
        Some(Self {
            element: best.id,
            rank: best.rank,
            exam: best.rank / ranking.rows.len() as f64,
            wasted_effort,
            wasted_statements,
            weights: ranking.weights,
        })
    }
}

pub fn with_technique(options: &RankOptions, technique: &str) -> RankOptions {
    RankOptions { technique: Some(technique.into()), ..options.clone() }
}
