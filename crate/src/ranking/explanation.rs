//! Why an element ranks where it does.

use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;

use super::neighbours::{Neighbour, neighbours};
use super::{RankOptions, Request};
use crate::run::{ElementId, Level, TestId};
use crate::select::{Analysis, SelectError, Weights};
use crate::technique::{Hits, Scorer, TechniqueError, Working};

/// Everything behind one element's score.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    /// Its id within the level.
    pub element: ElementId,
    /// The id of the technique that was used.
    pub technique: String,
    /// What was ranked.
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
    /// The arithmetic.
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
    /// Which test.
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
    let scorer = request.scorer()?;
    let entries = request.entries(&*scorer);
    let rank = entries.iter().find(|entry| entry.element == element).map(|entry| entry.rank);
    let covering = |tests: &[TestId]| {
        let tests = tests.iter().filter(|&&test| request.hits.count(test, element) > 0);
        tests.map(|&test| TestCount { test, count: request.counts.count(test, element) as f64 }).collect()
    };
    let (callers, callees) = neighbours(&request.hits, element).map(<(_, _)>::from).unzip();
    Ok(Explanation {
        element,
        technique: request.technique.to_string(),
        level: options.level,
        weights: request.weights,
        rank,
        tied_with: entries
            .iter()
            .filter(|entry| Some(entry.rank) == rank && entry.element != element)
            .count(),
        score: scorer.score(element),
        hits: Hits::of(&request.hits, element),
        summary: format!("Run by {}.", request.evidence(&*scorer, element)),
        working: scorer.working(element),
        failing: covering(request.hits.failing()),
        passing: covering(request.hits.passing()),
        callers,
        callees,
    })
}

/// One short line for each element, such as `run by both failing tests and 3 of 727 passing; in the stack trace`.
pub fn reasons(
    analysis: &Analysis,
    options: &RankOptions,
    elements: &[ElementId],
) -> Result<Vec<String>, TechniqueError> {
    let request = Request::new(analysis, options)?;
    elements.iter().try_for_each(|&element| request.check(element))?;
    let scorer = request.scorer()?;
    Ok(elements.iter().map(|&element| format!("run by {}", request.evidence(&*scorer, element))).collect())
}

impl Request<'_> {
    fn check(&self, element: ElementId) -> Result<(), SelectError> {
        let kind = match self.options.level {
            Level::Function => "function",
            Level::Statement => "statement",
            Level::File => "file",
        };
        SelectError::check_id(kind, element, self.hits.elements().len())
    }

    fn evidence(&self, scorer: &dyn Scorer, element: ElementId) -> String {
        std::iter::once(Hits::of(&self.hits, element).in_words()).chain(scorer.remarks(element)).join("; ")
    }
}
