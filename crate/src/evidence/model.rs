//! Weighs the factors: a softmax over the candidates.

use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;

use super::facts::Facts;
use super::signals::{self, Factor, Finding};
use super::weights::{ELSEWHERE, FactorWeights, weight_of};
use crate::case::Span;

/// How much a factor must lift a candidate above the usual one, as a logarithm, to be given as a reason.
const NOTABLE: f64 = 0.35;

/// The probability of each candidate, and what it rests on.
pub struct Model<'a> {
    /// What was weighed.
    pub facts: &'a Facts<'a>,
    /// The chance that the fix belongs at each candidate. They sum to less than 1.
    pub probabilities: Vec<f64>,
    pub(super) factors: Vec<WeightedFactor<'a>>,
}

pub(super) struct WeightedFactor<'a> {
    pub kind: &'static str,
    pub factor: Factor<'a>,
    pub weight: f64,
    mean: f64,
}

/// Why a place is suspected.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct Reason {
    /// The kind of evidence, such as `coverage`, `trace`, `change` or `experiment`.
    pub kind: String,
    /// One or two sentences.
    pub text: String,
    /// The part of the code that it is about.
    #[serde(skip)]
    pub mark: Option<Span>,
}

impl Reason {
    /// A reason that is about no part of the code in particular.
    pub fn new(kind: &str, text: String) -> Self {
        Self { kind: kind.into(), text, mark: None }
    }
}

impl<'a> Model<'a> {
    /// What the user has marked "not the bug" gets no probability, so that the others gain.
    pub fn of(facts: &'a Facts<'a>, weights: &FactorWeights) -> Self {
        let weight_of = |id| weight_of(id, facts.has_lines(), weights);
        let weighted = |(kind, factor): (_, Factor<'a>)| {
            let mean = factor.values.iter().sum::<f64>() / factor.values.len() as f64;
            WeightedFactor { kind, weight: weight_of(factor.id), mean, factor }
        };
        let factors = signals::measure(facts).map(weighted).collect_vec();
        let selection = facts.analysis.selection();
        let logits = facts.candidates().iter().enumerate().map(|(index, candidate)| {
            let function = candidate.function.or_else(|| facts.analysis.module_of(candidate.path));
            let is_cleared =
                selection.clears(function, candidate.path, candidate.start.map(|(line, _)| line));
            (!is_cleared).then(|| factors.iter().map(|it| it.weight * it.factor.values[index]).sum::<f64>())
        });
        let logits = logits.collect_vec();
        let highest = logits.iter().flatten().copied().fold(f64::MIN, f64::max);
        let odds =
            logits.iter().map(|logit| logit.map_or(0.0, |logit| libm::exp(logit - highest))).collect_vec();
        let scale = (1.0 - weight_of(ELSEWHERE)).clamp(0.0, 1.0) / odds.iter().sum::<f64>().max(1.0);
        Self { facts, probabilities: odds.iter().map(|odds| odds * scale).collect(), factors }
    }

    /// What speaks for a candidate, strongest first. `subject` is what the sentences call it.
    pub fn reasons(&self, candidate: usize, subject: &str) -> Vec<Reason> {
        let lift = |it: &WeightedFactor<'_>| it.weight * (it.factor.values[candidate] - it.mean);
        let notable =
            self.factors.iter().filter(|it| it.factor.is_reason && lift(it) > NOTABLE && it.weight > 0.0);
        let reason = |it: &WeightedFactor<'_>| {
            let Finding { text, mark } = (it.factor.finding)(candidate, subject)?;
            Some(Reason { kind: it.kind.into(), text, mark })
        };
        let strongest_first = notable.sorted_by(|a, b| lift(b).total_cmp(&lift(a)));
        strongest_first.filter_map(reason).unique_by(|reason| reason.kind.clone()).collect()
    }

    /// Each factor's value for every candidate, for fitting the weights.
    pub fn measures(&self) -> impl Iterator<Item = (&'static str, &[f64])> {
        self.factors.iter().map(|it| (it.factor.id, &*it.factor.values))
    }
}
