//! The published ways to score elements. Each family is a [`Scorer`], and [`Technique`] picks one by id.

mod catalogue;
mod error;
mod flitsr;
mod formula;
mod graph;
mod id;
mod sequences;
mod variant;
mod working;

pub use catalogue::{Family, Need, TechniqueInfo, catalogue};
pub use error::TechniqueError;
pub use formula::DStarAtZero;
pub use id::{COMBINED, Technique};
pub use working::{EdgeWeight, FlitsrStep, GraphStep, ScoredSequence, Signal, Term, Working};

use crate::case::{Analysis, Coverage};
use crate::run::ElementId;
use crate::warning::Warning;

/// One technique applied to one level of an analysis.
pub trait Scorer {
    /// How suspicious an element is. Never NaN.
    fn score(&self, element: ElementId) -> f64;

    /// How that score came about.
    fn working(&self, element: ElementId) -> Working;

    /// Short phrases on the element's other evidence, such as `in the stack trace`.
    fn remarks(&self, element: ElementId) -> Vec<String>;

    /// What the user should know about these scores.
    fn warnings(&self) -> Vec<Warning> {
        Vec::new()
    }
}

impl Technique {
    /// Does the work that all elements share. `counts` matters only if the technique [counts](Self::counts).
    pub fn scorer<'a>(
        &'a self,
        analysis: &'a Analysis,
        hits: Coverage<'a>,
        counts: Coverage<'a>,
        at_zero: DStarAtZero,
    ) -> Result<Box<dyn Scorer + 'a>, TechniqueError> {
        let counts = if self.counts() { counts } else { hits };
        Ok(match self {
            Self::Formula(formula, variant) => {
                Box::new(variant::FormulaScorer::new(formula, *variant, at_zero, hits, counts))
            }
            Self::Flitsr(rounds, formula) => {
                Box::new(flitsr::FlitsrScorer::new(*rounds, formula, at_zero, hits))
            }
            Self::Graph(kind) => Box::new(graph::GraphScorer::new(*kind, hits, counts)),
            Self::Sequences(aggregate, formula) => {
                Box::new(sequences::SequenceScorer::new(*aggregate, formula, at_zero, analysis, hits)?)
            }
        })
    }
}

/// Division in which a zero denominator gives 0.
pub(crate) fn quotient(numerator: f64, denominator: f64) -> f64 {
    if denominator == 0.0 { 0.0 } else { numerator / denominator }
}
