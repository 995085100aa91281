//! A ranking with what every view draws from it: how hot each element is, and which are tied.

use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use crate::ranking::{RankOptions, RankedElement, rank};
use crate::run::{ElementId, Level};
use crate::select::{Analysis, Weights};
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
    /// Its id within the level.
    pub id: ElementId,
    /// Tied elements share the mean of their positions.
    pub rank: f64,
    /// How many elements have this rank, itself included.
    pub tied: usize,
    /// The technique's score.
    pub score: f64,
    /// The score on a scale from 0, for code that no failing test ran, to 1.
    pub heat: f64,
    /// Whether it is known to be faulty.
    pub fault: bool,
    /// Failing tests that run it.
    pub ef: u32,
    /// Passing tests that run it.
    pub ep: u32,
    /// Failing tests that do not.
    pub nf: u32,
    /// Passing tests that do not.
    pub np: u32,
}

/// Ranks the whole run, and lists all of it or only the elements of one file.
pub fn standings(
    analysis: &Analysis,
    options: &RankOptions,
    file: Option<&str>,
) -> Result<Standings, TechniqueError> {
    let ranking = rank(analysis, options)?;
    let elements = analysis.elements(ranking.level);
    let faults: FxHashSet<_> = analysis.faults(ranking.level).into_iter().collect();
    let heat = heat_scale(&ranking.entries);
    let entries = ranking
        .entries
        .chunk_by(|a, b| a.rank == b.rank)
        .flat_map(|tie| tie.iter().map(|entry| (entry, tie.len())))
        .filter(|(entry, _)| file.is_none_or(|file| elements[entry.element as usize].path() == file))
        .map(|(entry @ &RankedElement { element: id, rank, score, hits }, tied)| Standing {
            id,
            rank,
            tied,
            score,
            heat: heat(entry),
            fault: faults.contains(&id),
            ef: hits.ef,
            ep: hits.ep,
            nf: hits.nf,
            np: hits.np,
        })
        .collect();
    let (technique, level, weights, warnings) =
        (ranking.technique, ranking.level, ranking.weights, ranking.warnings);
    Ok(Standings { technique, level, weights, warnings, entries })
}

/// Linear from zero, or from the lowest score if that is negative, to the highest.
fn heat_scale(entries: &[RankedElement]) -> impl Fn(&RankedElement) -> f64 + use<> {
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
