//! Turns a technique's scores into ranks, and explains them.

mod explanation;
mod neighbours;
mod order;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use explanation::{Explanation, TestCount, explain, reasons};
pub use neighbours::Neighbour;

use crate::run::{ElementId, Level};
use crate::select::{Analysis, Coverage, Weights};
use crate::technique::{DStarAtZero, Hits, Scorer, Technique, TechniqueError};
use crate::warning::Warning;

/// How to rank.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", default)]
pub struct RankOptions {
    /// A technique's id, or a formula such as `ef^2/(ep+nf+1)`.
    pub technique: Option<String>,
    /// What to rank.
    pub level: Level,
    /// What count techniques count. By default stacks, if the run has them.
    pub weights: Option<Weights>,
    /// What DStar scores for the perfect suspect.
    pub dstar_at_zero: DStarAtZero,
    /// How to split ties.
    pub tie_break: TieBreak,
}

/// How elements with equal scores are ranked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum TieBreak {
    /// They share the mean of their positions.
    #[default]
    None,
    /// The one with the higher count in the failing tests comes first.
    Calls,
}

/// The suspects of one level, best first.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct Ranking {
    /// The id of the technique that was used.
    pub technique: String,
    /// What was ranked.
    pub level: Level,
    /// What was counted, if the technique or the tie-break counts anything.
    pub weights: Option<Weights>,
    /// Every element that is neither excluded nor cleared, unexecuted ones too.
    pub entries: Vec<RankedElement>,
    /// The technique's own warnings, without those of the run and the selection.
    pub warnings: Vec<Warning>,
}

/// One element's place in a ranking.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Tsify)]
pub struct RankedElement {
    /// Its id within the level.
    pub element: ElementId,
    /// From 1. Tied elements share the mean of their positions.
    pub rank: f64,
    /// May be infinite, never NaN.
    pub score: f64,
    /// Hit values, whatever the technique.
    pub hits: Hits,
}

/// Ranks the suspects of an analysis.
pub fn rank(analysis: &Analysis, options: &RankOptions) -> Result<Ranking, TechniqueError> {
    let request = Request::new(analysis, options)?;
    let scorer = request.scorer()?;
    Ok(Ranking {
        technique: request.technique.to_string(),
        level: options.level,
        weights: request.weights,
        entries: request.entries(&*scorer),
        warnings: scorer.warnings(),
    })
}

/// Options that have been checked against an analysis, with their defaults filled in.
struct Request<'a> {
    options: &'a RankOptions,
    technique: Technique,
    weights: Option<Weights>,
    hits: Coverage<'a>,
    counts: Coverage<'a>,
}

impl<'a> Request<'a> {
    fn new(analysis: &'a Analysis, options: &'a RankOptions) -> Result<Self, TechniqueError> {
        let level = options.level;
        let technique = Technique::new(options.technique.as_deref().unwrap_or(Technique::DEFAULT))?;
        analysis.require_failure(level)?;
        let weights = (technique.counts() || options.tie_break == TieBreak::Calls)
            .then(|| options.weights.unwrap_or_else(|| analysis.default_weights(level)));
        let hits = analysis.coverage(level, Weights::Calls)?;
        let counts = analysis.coverage(level, weights.unwrap_or(Weights::Calls))?;
        Ok(Self { options, technique, weights, hits, counts })
    }

    fn scorer(&self) -> Result<Box<dyn Scorer + '_>, TechniqueError> {
        self.technique.scorer(self.hits, self.counts, self.options.dstar_at_zero)
    }

    fn entries(&self, scorer: &dyn Scorer) -> Vec<RankedElement> {
        let entries = self.hits.suspects().map(|element| RankedElement {
            element,
            rank: 0.0,
            score: scorer.score(element),
            hits: Hits::of(&self.hits, element),
        });
        order::ranked(entries, self.hits.elements(), |element| match self.options.tie_break {
            TieBreak::None => 0.0,
            TieBreak::Calls => self.counts.spectrum().failing[element as usize].count,
        })
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod properties;
#[cfg(test)]
mod tests;
