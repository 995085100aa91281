//! Call sequences: a function is as suspicious as the sets of calls that it makes together.

mod inputs;
mod miner;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::formula::{DStarAtZero, Formula};
use super::{ScoredSequence, Scorer, TechniqueError, Working, quotient};
use crate::case::{Analysis, Coverage, Weights};
use crate::run::{CallSets, ElementId, Level};
use crate::warning::{Warning, WarningCode};
use crate::wording::{counted, examples, grouped};
use inputs::{Inputs, gather_inputs};

/// Per function and test. Past it, only the sets of calls that were really made count as sequences.
const MOST_MINED: usize = 10_000;
const MOST_EXPLAINED: usize = 100;

/// How a function's score follows from those of its sequences.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantArray)]
#[strum(ascii_case_insensitive)]
pub enum Aggregate {
    #[strum(serialize = "sequences")]
    Mean,
    #[strum(serialize = "sequences-max")]
    Max,
}

impl Aggregate {
    pub fn name(self) -> &'static str {
        if self == Self::Mean { "mean" } else { "maximum" }
    }

    pub fn source(self) -> &'static str {
        if self == Self::Mean {
            "Laghari, Murgia and Demeyer 2015"
        } else {
            "Laghari, Murgia and Demeyer 2016"
        }
    }

    pub fn definition(self, formula: &Formula) -> String {
        let which = if self == Self::Mean { "sequences of two or more calls" } else { "sequences" };
        format!("the {} of {} over its {which}", self.name(), formula.id())
    }

    fn fewest_calls(self) -> usize {
        if self == Self::Mean { 2 } else { 1 }
    }
}

/// The run's calls, if sequences can be ranked at this level.
pub fn recorded_calls(analysis: &Analysis, level: Level) -> Result<&CallSets, TechniqueError> {
    let calls = analysis.run().call_sets.as_ref().ok_or(TechniqueError::NoCalls)?;
    if level == Level::Statement { Err(TechniqueError::NoStatementSequences) } else { Ok(calls) }
}

pub struct SequenceScorer<'a> {
    aggregate: Aggregate,
    formula: &'a Formula,
    at_zero: DStarAtZero,
    functions: Coverage<'a>,
    calls: &'a CallSets,
    /// For each ranked element, the callers in it.
    inputs: Vec<Vec<(ElementId, Inputs)>>,
    scores: Vec<f64>,
    capped: Vec<ElementId>,
}

impl<'a> SequenceScorer<'a> {
    pub fn new(
        aggregate: Aggregate,
        formula: &'a Formula,
        at_zero: DStarAtZero,
        analysis: &'a Analysis,
        ranked: Coverage<'a>,
    ) -> Result<Self, TechniqueError> {
        let calls = recorded_calls(analysis, ranked.level())?;
        let functions = analysis.coverage(Level::Function, Weights::Calls)?;
        let (inputs, scores, capped) = (gather_inputs(analysis, calls, &ranked), Vec::new(), Vec::new());
        let scorer = Self { aggregate, formula, at_zero, functions, calls, inputs, scores, capped };
        let mut capped = Vec::new();
        let scores = (0..ranked.elements().len() as ElementId).map(|element| {
            let scores = scorer.sequences(element, &mut capped).into_iter().map(|sequence| sequence.score);
            let count = scores.len() as f64;
            let score = match aggregate {
                Aggregate::Mean => quotient(scores.sum(), count),
                Aggregate::Max => scores.reduce(f64::max).unwrap_or(0.0),
            };
            // A typed formula can give both infinities, whose sum is NaN.
            if score.is_nan() { 0.0 } else { score }
        });
        Ok(Self { scores: scores.collect(), capped, ..scorer })
    }

    /// An element's sequences, best first and not yet named. They are mined again when asked for, so that
    /// only one element's are ever in memory.
    fn sequences(&self, element: ElementId, capped: &mut Vec<ElementId>) -> Vec<ScoredSequence> {
        let mut scored = Vec::new();
        for &(caller, ref inputs) in &self.inputs[element as usize] {
            let mut tests: FxHashMap<Vec<ElementId>, [u32; 2]> = FxHashMap::default();
            for (sets, [failing, passing]) in inputs {
                let made: Vec<_> = sets.iter().map(|&set| self.included_callees(set)).unique().collect();
                let closed = miner::closed_itemsets(&made, MOST_MINED).unwrap_or_else(|| {
                    capped.extend((capped.last() != Some(&caller)).then_some(caller));
                    made
                });
                for callees in closed.into_iter().filter(|set| set.len() >= self.aggregate.fewest_calls()) {
                    let [ef, ep] = tests.entry(callees).or_default();
                    (*ef, *ep) = (*ef + failing, *ep + passing);
                }
            }
            scored.extend(tests.into_iter().map(|(callees, [ef, ep])| {
                let hits = self.functions.hits_among(ef, ep);
                let score = self.formula.evaluate(hits.values().into(), self.at_zero);
                ScoredSequence { caller, callees, names: Vec::new(), hits, score }
            }));
        }
        scored.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| a.callees.cmp(&b.callees)));
        scored
    }

    fn included_callees(&self, set: u32) -> Vec<ElementId> {
        let callees = self.calls.callee_sets.get(set as usize).into_iter().flatten().copied();
        callees.filter(|&callee| self.functions.includes(callee)).collect()
    }

    fn names(&self, functions: &[ElementId]) -> Vec<String> {
        functions.iter().map(|&id| self.functions.elements()[id as usize].name.clone()).collect()
    }
}

impl Scorer for SequenceScorer<'_> {
    fn score(&self, element: ElementId) -> f64 {
        self.scores[element as usize]
    }

    fn working(&self, element: ElementId) -> Working {
        let mut sequences = self.sequences(element, &mut Vec::new());
        let total = sequences.len();
        sequences.truncate(MOST_EXPLAINED);
        sequences.iter_mut().for_each(|sequence| sequence.names = self.names(&sequence.callees));
        Working::Sequences { definition: self.aggregate.definition(self.formula), sequences, total }
    }

    fn remarks(&self, element: ElementId) -> Vec<String> {
        let best = self.sequences(element, &mut Vec::new()).into_iter().next();
        let remark = best
            .map(|best| format!("calls {} in {}", examples(self.names(&best.callees)), best.hits.in_words()));
        vec![remark.unwrap_or_else(|| "has no call sequence".into())]
    }

    fn warnings(&self) -> Vec<Warning> {
        let message = format!(
            "{} had more than {} call sequences in one test: {}. In such tests only the sets of calls that were \
             really made count, not what they have in common, so these scores are approximate.",
            counted(self.capped.len(), "function"),
            grouped(MOST_MINED as u64),
            examples(self.names(&self.capped)),
        );
        if self.capped.is_empty() {
            Vec::new()
        } else {
            vec![Warning::new(WarningCode::SequenceCap, message)]
        }
    }
}
