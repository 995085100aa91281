//! Applies rank options to an analysis.

use std::rc::Rc;

use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;

use super::method::Method;
use super::options::{RankOptions, TieBreak};
use super::order::{Merit, RankRange, RankedRow};
use crate::case::{Analysis, Coverage, SelectError, Weights};
use crate::evidence::{Code, CombinedScorer, Facts, Model};
use crate::run::{ElementId, Level};
use crate::technique::{COMBINED, Scorer, Technique, TechniqueError};
use crate::warning::Warning;

/// The suspects of one level, best first.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct Ranking {
    pub technique: String,
    pub level: Level,
    /// What was counted, if the technique or the tie-break counts anything.
    pub weights: Option<Weights>,
    /// Every element that is neither excluded nor cleared, unexecuted ones too.
    pub rows: Vec<RankedRow>,
    /// The technique's own warnings, without those of the run and the selection.
    pub warnings: Vec<Warning>,
}

/// Options that have been checked against an analysis, with their defaults filled in.
pub struct Request<'a> {
    analysis: &'a Analysis,
    options: &'a RankOptions,
    method: Method,
    pub hits: Coverage<'a>,
    pub counts: Coverage<'a>,
    weights: Option<Weights>,
}

impl<'a> Request<'a> {
    pub fn new(analysis: &'a Analysis, options: &'a RankOptions) -> Result<Self, TechniqueError> {
        let level = options.level;
        let method = Method::new(options.technique.as_deref().unwrap_or(COMBINED))?;
        let (hits, counts) = match &method {
            Method::Combined => (analysis.coverage_with_reads(level)?, false),
            Method::Published(technique) => (analysis.coverage(level, Weights::Calls)?, technique.counts()),
        };
        analysis.require_failure(&hits)?;
        let weights = (counts || options.tie_break == TieBreak::Calls)
            .then(|| options.weights.unwrap_or_else(|| analysis.default_weights(level)));
        let counts = weights.map_or(Ok(hits), |weights| analysis.coverage(level, weights))?;
        Ok(Self { analysis, options, method, hits, counts, weights })
    }

    /// Whether a score follows from an element's tallies alone.
    pub fn is_formula(&self) -> bool {
        matches!(self.method, Method::Published(Technique::Formula(..)))
    }

    /// Builds the scorer, which borrows what it was built from, for the length of a task.
    pub fn with_scorer<T>(&self, task: impl FnOnce(&dyn Scorer) -> T) -> Result<T, TechniqueError> {
        let Self { analysis, options, hits, counts, .. } = *self;
        match &self.method {
            Method::Combined => {
                let code = Code::of(analysis.run());
                let facts = Facts::of(analysis, &code, hits.failing());
                Ok(task(&CombinedScorer::new(Model::of(&facts, &options.factor_weights), options.level)))
            }
            Method::Published(technique) => {
                Ok(task(&*technique.scorer(analysis, hits, counts, options.dstar_at_zero)?))
            }
        }
    }

    /// The cached ranking, or else the result of `make`.
    pub fn ranking(
        &self,
        make: impl FnOnce() -> Result<Ranking, TechniqueError>,
    ) -> Result<Rc<Ranking>, TechniqueError> {
        Rc::unwrap_or_clone(self.analysis.cached(self.options.clone(), || make().map(Rc::new)))
    }

    pub fn merit(&self, scorer: &dyn Scorer, element: ElementId) -> Merit {
        let tie_break = match self.options.tie_break {
            TieBreak::None => 0.0,
            TieBreak::Calls => self.counts.spectrum().failing[element as usize].count,
        };
        Merit { score: scorer.score(element), tie_break }
    }

    /// What ties is listed by place in the source, so that the order does not depend on that of the input.
    pub fn rank_by(&self, scorer: &dyn Scorer) -> Ranking {
        let (level, elements) = (self.options.level, self.hits.elements());
        let in_source = |id: ElementId| {
            (elements[id as usize].path(), elements[id as usize].start(), &elements[id as usize].name)
        };
        let mut merits = self.hits.suspects().map(|id| (self.merit(scorer, id), id)).collect_vec();
        merits.sort_by(|a, b| b.0.compare(&a.0).then_with(|| in_source(a.1).cmp(&in_source(b.1))));
        let (faults, mut rows) = (self.analysis.faults(level), Vec::with_capacity(merits.len()));
        for tie in merits.chunk_by(|a, b| a.0.compare(&b.0).is_eq()) {
            let place = RankRange { above: rows.len(), tied: tie.len() };
            rows.extend(tie.iter().map(|&(Merit { score, .. }, id)| RankedRow {
                rank: place.rank(),
                score,
                hits: self.hits.hits(id),
                id,
                tied: place.tied,
                faulty: faults.contains(&id),
            }));
        }
        Ranking {
            technique: self.method.to_string(),
            level,
            weights: self.weights,
            rows,
            warnings: scorer.warnings(),
        }
    }

    pub fn check(&self, element: ElementId) -> Result<(), SelectError> {
        SelectError::check_id(self.options.level.into(), element, self.hits.elements().len())
    }

    /// Which tests ran an element, and what else counted for it.
    pub fn evidence(&self, scorer: &dyn Scorer, element: ElementId) -> String {
        std::iter::once(self.hits.hits(element).in_words()).chain(scorer.remarks(element)).join("; ")
    }
}
