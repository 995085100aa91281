//! A ranking with what every view draws from it: how hot each element is, and which are tied.

use serde::Serialize;
use tsify::Tsify;

use crate::case::{Analysis, Weights};
use crate::ranking::{RankOptions, RankedRow, rank};
use crate::run::Level;
use crate::technique::TechniqueError;
use crate::warning::Warning;

/// Whatever a failing test ran is at least this hot, which tells it from what none ran.
const LEAST_HEAT: f64 = 0.02;
/// The heat of the best finite score when others are infinite.
const BELOW_INFINITY: f64 = 0.8;

/// A ranking, best first.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct Standings {
    /// The id of the technique that was used.
    pub technique: String,
    /// What was ranked.
    pub level: Level,
    /// What was counted, if anything.
    pub weights: Option<Weights>,
    /// The technique's own warnings.
    pub warnings: Vec<Warning>,
    /// The elements.
    pub entries: Vec<Standing>,
}

/// One element's place.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct Standing {
    /// Its rank, score and hit values.
    #[serde(flatten)]
    pub row: RankedRow,
    /// The score on a scale from 0, for code that no failing test ran, to 1.
    pub heat: f64,
}

/// Ranks the whole run, and lists all of it or only the elements of one file.
pub fn standings(
    analysis: &Analysis,
    options: &RankOptions,
    file: Option<&str>,
) -> Result<Standings, TechniqueError> {
    let ranking = rank(analysis, options)?;
    let elements = analysis.elements(ranking.level);
    let heat = heat_scale(&ranking.rows);
    let listed =
        ranking.rows.iter().filter(|row| file.is_none_or(|file| elements[row.id as usize].path() == file));
    let entries = listed.map(|&row| Standing { row, heat: heat(&row) }).collect();
    let (technique, level, weights, warnings) =
        (ranking.technique.clone(), ranking.level, ranking.weights, ranking.warnings.clone());
    Ok(Standings { technique, level, weights, warnings, entries })
}

/// Linear from zero, or from the lowest score if that is negative, to the highest.
fn heat_scale(entries: &[RankedRow]) -> impl Fn(&RankedRow) -> f64 + use<> {
    let scores = || entries.iter().filter(|entry| entry.hits.ef > 0).map(|entry| entry.score);
    let finite = || scores().filter(|score| score.is_finite());
    let (low, high) = (finite().fold(0.0, f64::min), finite().fold(f64::MIN, f64::max));
    let top = if scores().any(|score| score == f64::INFINITY) { BELOW_INFINITY } else { 1.0 };
    move |entry| match entry.score {
        _ if entry.hits.ef == 0 => 0.0,
        f64::INFINITY => 1.0,
        score if score.is_finite() && high > low => (top * ((score - low) / (high - low))).max(LEAST_HEAT),
        _ => LEAST_HEAT,
    }
}
