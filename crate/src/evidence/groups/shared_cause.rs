//! Joins the groups that one cause other than the code explains, however unlike their failures are.

use indexmap::IndexMap;

use crate::case::{Analysis, Circumstances};
use crate::evidence::{CauseKind, Code, FactorWeights, Facts, Model, causes};
use crate::run::TestId;

/// Bounds the work on a suite that fails everywhere.
const MOST_WEIGHED: usize = 50;

/// The groups come largest first, each with its tests in order.
pub fn merge(analysis: &Analysis, groups: Vec<Vec<TestId>>) -> Vec<Vec<TestId>> {
    if groups.len() < 2 || analysis.case().circumstances == Circumstances::default() {
        return groups;
    }
    let code = Code::of(analysis.run());
    let cause_of = |tests: &[TestId]| {
        let facts = Facts::of(analysis, &code, tests);
        causes::rivals(&facts).next()?;
        let model = Model::of(&facts, &FactorWeights::new());
        let (rival, _) = model.winning_rival().filter(|(rival, _)| rival.kind != CauseKind::Flaky)?;
        Some((rival.kind, rival.places.first()?.clone()))
    };
    let mut merged: IndexMap<_, Vec<TestId>> = IndexMap::new();
    for (index, tests) in groups.into_iter().enumerate() {
        let cause = (index < MOST_WEIGHED).then(|| cause_of(&tests)).flatten();
        merged.entry(cause.ok_or(index)).or_default().extend(tests);
    }
    merged.into_values().collect()
}
