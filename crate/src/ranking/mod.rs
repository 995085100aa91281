//! Turns scores into ranks, and explains them. Every report and view takes its rows from here.

mod explanation;
mod method;
mod neighbours;
mod options;
mod order;
mod request;

use std::rc::Rc;

use itertools::Itertools;

pub use explanation::{Explanation, TestCount, explain};
pub use method::{Method, catalogue};
pub use neighbours::Neighbour;
pub use options::{RankOptions, TieBreak};
pub use order::{Place, RankedRow};
pub use request::Ranking;

use crate::case::Analysis;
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
) -> Result<Vec<Place>, TechniqueError> {
    let request = Request::new(analysis, options)?;
    elements.iter().try_for_each(|&element| request.check(element))?;
    request.with_scorer(|scorer| {
        let merit = |element| request.merit(scorer, element);
        // Most elements score as their neighbours do, since no failing test runs them.
        let all = request.hits.suspects().map(merit).dedup_with_count().collect_vec();
        elements.iter().map(|&element| Place::among(merit(element), &all)).collect()
    })
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod properties;
#[cfg(test)]
mod tests;
