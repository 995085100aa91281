//! Why an element ranks where it does.

use serde::Serialize;
use tsify::Tsify;

use super::neighbours::{Neighbour, neighbours};
use super::options::RankOptions;
use super::request::Request;
use crate::case::{Analysis, Hits, Weights};
use crate::run::{ElementId, Level, TestId};
use crate::technique::{TechniqueError, Working};

/// Everything behind one element's score.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    pub element: ElementId,
    pub technique: String,
    pub level: Level,
    /// What was counted, if the technique or the tie-break counts anything.
    pub weights: Option<Weights>,
    /// Nothing if the element is excluded or cleared.
    pub rank: Option<f64>,
    /// How many other elements share that rank.
    pub tied_with: usize,
    /// May be infinite, never NaN.
    pub score: f64,
    /// Hit values, whatever the technique.
    pub hits: Hits,
    /// The evidence as one plain sentence.
    pub summary: String,
    pub working: Working,
    /// The failing tests that cover it.
    pub failing: Vec<TestCount>,
    /// The passing tests that cover it.
    pub passing: Vec<TestCount>,
    /// The functions that called it, if the run has calls or stacks.
    pub callers: Option<Vec<Neighbour>>,
    /// The functions that it called, if the run has calls or stacks.
    pub callees: Option<Vec<Neighbour>>,
}

/// A test that covers an element.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tsify)]
pub struct TestCount {
    pub test: TestId,
    /// The element's count in it: in stacks if those are the explanation's weights, else in calls.
    pub count: f64,
}

/// Explains one element's score.
pub fn explain(
    analysis: &Analysis,
    options: &RankOptions,
    element: ElementId,
) -> Result<Explanation, TechniqueError> {
    let request = Request::new(analysis, options)?;
    request.check(element)?;
    let (ranking, score, evidence, working) = request.with_scorer(|scorer| {
        let ranking = request.ranking(|| Ok(request.rank_by(scorer)));
        (ranking, scorer.score(element), request.evidence(scorer, element), scorer.working(element))
    })?;
    let ranking = ranking?;
    let row = ranking.rows.iter().find(|row| row.id == element);
    let covering = request.hits.covering(element);
    let counted = |tests: &[TestId]| {
        tests
            .iter()
            .map(|&test| TestCount { test, count: request.counts.count(test, element) as f64 })
            .collect()
    };
    let (callers, callees) = neighbours(&request.hits, element).map(<(_, _)>::from).unzip();
    Ok(Explanation {
        element,
        technique: ranking.technique.clone(),
        level: options.level,
        weights: ranking.weights,
        rank: row.map(|row| row.rank),
        tied_with: row.map_or(0, |row| row.tied - 1),
        score,
        hits: request.hits.hits(element),
        summary: format!("Run by {evidence}."),
        working,
        failing: counted(&covering.failing),
        passing: counted(&covering.passing),
        callers,
        callees,
    })
}
