//! The model as a ranking: an element scores the probability of the candidates in it.

use itertools::Itertools;

use super::candidates::{Candidate, CandidateKind};
use super::model::{Model, WeightedFactor};
use crate::run::{ElementId, Level};
use crate::technique::{Scorer, Signal, Working};

const MOST_REMARKS: usize = 2;

/// Scores the elements of one level.
pub struct CombinedScorer<'a> {
    model: Model<'a>,
    level: Level,
    /// For each element, its probability and its likeliest candidate.
    scores: Vec<(f64, Option<usize>)>,
}

impl<'a> CombinedScorer<'a> {
    /// Sums the candidates of each element.
    pub fn new(model: Model<'a>, level: Level) -> Self {
        let analysis = model.facts.analysis;
        let files: rustc_hash::FxHashMap<_, _> = match level {
            Level::File => analysis.elements(level).iter().map(|file| file.path()).zip(0..).collect(),
            _ => Default::default(),
        };
        let element_of = |candidate: &Candidate<'_>| match level {
            Level::Statement => candidate.statement,
            Level::Function => candidate.function.or_else(|| analysis.module_of(candidate.path)),
            Level::File => files.get(candidate.path).copied(),
        };
        let mut scores = vec![(0.0, None); analysis.elements(level).len()];
        for (index, candidate) in model.facts.candidates().iter().enumerate() {
            let Some((sum, best)) = element_of(candidate).map(|element| &mut scores[element as usize]) else {
                continue;
            };
            *sum += model.probabilities[index];
            if best.is_none_or(|best: usize| model.probabilities[best] < model.probabilities[index]) {
                *best = Some(index);
            }
        }
        Self { model, level, scores }
    }

    /// What sentences call the likeliest candidate of an element.
    fn subject(&self, candidate: usize) -> String {
        let candidate = &self.model.facts.candidates()[candidate];
        let is_whole = candidate.kind == CandidateKind::Function && self.level == Level::Function;
        match candidate.start {
            Some((line, _)) if !is_whole && self.level != Level::Statement => format!("line {line}"),
            _ => "it".into(),
        }
    }
}

impl Scorer for CombinedScorer<'_> {
    fn score(&self, element: ElementId) -> f64 {
        self.scores[element as usize].0
    }

    fn working(&self, element: ElementId) -> Working {
        let Some(best) = self.scores[element as usize].1 else {
            return Working::Combined { line: None, signals: Vec::new(), sum: 0.0, probability: 0.0 };
        };
        let subject = self.subject(best);
        let signals = self.model.factors.iter().filter_map(|WeightedFactor { factor, weight, .. }| {
            let (value, text) = (factor.values[best], (factor.finding)(best, &subject)?.text);
            let (id, name) = (factor.id.into(), factor.name.into());
            let is_shown = value != 0.0 || factor.id == "coverage";
            is_shown.then_some(Signal { id, name, value, weight: *weight, term: value * weight, text })
        });
        let signals = signals.collect_vec();
        Working::Combined {
            line: self.model.facts.candidates()[best].start.map(|(line, _)| line),
            sum: signals.iter().map(|signal| signal.term).sum(),
            probability: self.model.probabilities[best],
            signals,
        }
    }

    fn remarks(&self, element: ElementId) -> Vec<String> {
        let Some(best) = self.scores[element as usize].1 else { return Vec::new() };
        let (subject, own) = (self.subject(best), self.model.facts.candidates()[best].hits);
        let says_more = self
            .model
            .facts
            .analysis
            .coverage_with_reads(self.level)
            .is_ok_and(|all| all.hits(element) != own);
        let reasons = self
            .model
            .reasons(best, &subject)
            .into_iter()
            .filter(|reason| says_more || reason.kind != "coverage");
        let as_clause = |sentence: &str| {
            let mut letters = sentence.trim_end_matches('.').chars();
            letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
        };
        reasons.take(MOST_REMARKS).map(|reason| as_clause(&reason.text)).collect()
    }
}
