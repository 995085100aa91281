//! What differs from the earlier run, whatever the user has chosen to rank.

use serde::Serialize;
use tsify::Tsify;

use crate::case::Analysis;
use crate::run::{ElementId, Outcome, TestId};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SinceBaseline {
    /// The tests that fail now and did not fail in that way then.
    pub new_failures: Vec<TestId>,
    /// How many failed then too.
    pub old_failures: usize,
    /// The functions that new failures run and did not run then, if the baseline has coverage.
    pub newly_reached: Option<Vec<ElementId>>,
}

/// Nothing if the case has no baseline.
pub fn since_baseline(analysis: &Analysis) -> Option<SinceBaseline> {
    let run = analysis.run();
    let old = analysis.case().baseline.as_ref()?.old_failures(run);
    let mut outcomes: Vec<_> = run.tests.iter().map(|test| test.outcome).collect();
    analysis.selection().outcomes.iter().for_each(|marked| outcomes[marked.test as usize] = marked.outcome);
    let failed = run.test_ids().filter(|&test| outcomes[test as usize] == Outcome::Failed);
    let (old, new_failures): (Vec<_>, Vec<_>) = failed.partition(|test| old.contains(test));
    Some(SinceBaseline { new_failures, old_failures: old.len(), newly_reached: analysis.newly_reached() })
}
