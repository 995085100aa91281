//! Turns scores into ranks, and explains them. Every report and view takes its rows from here.

mod explanation;
mod method;
mod neighbours;
mod options;
mod order;
mod request;

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub use explanation::{Explanation, TestCount, explain};
pub use method::{Method, catalogue};
pub use neighbours::Neighbour;
pub use options::{RankOptions, TieBreak};
pub use order::{RankRange, RankedRow};
pub use request::Ranking;

use crate::case::{Analysis, Weights};
use crate::run::ElementId;
use crate::technique::TechniqueError;
use request::Request;

/// Ranks the suspects of an analysis. The latest ranking is kept until the case changes.
pub fn rank(analysis: &Analysis, options: &RankOptions) -> Result<Rc<Ranking>, TechniqueError> {
    let request = Request::new(analysis, options)?;
    request.ranking(|| request.with_scorer(|scorer| request.rank_by(scorer)))
}

/// The ranking with one short line for each of its first rows, such as `run by both failing tests and 3 of 727
/// passing; in the stack trace`.
pub fn rank_with_reasons(
    analysis: &Analysis,
    options: &RankOptions,
    top: usize,
) -> Result<(Rc<Ranking>, Vec<String>), TechniqueError> {
    let request = Request::new(analysis, options)?;
    request.with_scorer(|scorer| {
        let ranking = request.ranking(|| Ok(request.rank_by(scorer)))?;
        let reason = |row: &RankedRow| format!("run by {}", request.evidence(scorer, row.id));
        let reasons = ranking.rows.iter().take(top).map(reason).collect();
        Ok((ranking, reasons))
    })?
}

/// Where some elements would rank. It counts instead of sorting, since a view compares a hundred techniques at once.
pub fn places_of(
    analysis: &Analysis,
    options: &RankOptions,
    elements: &[ElementId],
) -> Result<Vec<RankRange>, TechniqueError> {
    let request = Request::new(analysis, options)?;
    elements.iter().try_for_each(|&element| request.check(element))?;
    let alike = request.is_formula().then(|| alike_suspects(analysis, options)).transpose()?;
    request.with_scorer(|scorer| {
        let merit = |element| request.merit(scorer, element);
        let all = match alike {
            Some(alike) => alike.iter().map(|&(count, element)| (count, merit(element))).collect_vec(),
            // Most elements score as their neighbours do, since no failing test runs them.
            None => request.hits.suspects().map(merit).dedup_with_count().collect_vec(),
        };
        elements.iter().map(|&element| RankRange::among(merit(element), &all)).collect()
    })
}

/// The sets of suspects that every formula scores alike, each as its size and one member.
fn alike_suspects(
    analysis: &Analysis,
    options: &RankOptions,
) -> Result<Rc<Vec<(usize, ElementId)>>, TechniqueError> {
    let level = options.level;
    let weights = options.weights.unwrap_or_else(|| analysis.default_weights(level));
    let (hits, counts) = (analysis.coverage(level, Weights::Calls)?, analysis.coverage(level, weights)?);
    Ok(analysis.cached((level, weights), || {
        let mut sets = FxHashMap::default();
        for element in hits.suspects() {
            let tallies = [hits, counts]
                .map(|it| [&it.spectrum().failing, &it.spectrum().passing].map(|all| all[element as usize]));
            let sums = tallies.map(|both| both.map(|it| (it.tests, it.count.to_bits(), it.total.to_bits())));
            sets.entry(sums).or_insert((0, element)).0 += 1;
        }
        sets.into_values().collect()
    }))
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod properties;
#[cfg(test)]
mod tests;
