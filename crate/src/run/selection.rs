//! The user's choices, as stored with a run. The `select` stage applies them.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{ElementId, Outcome, TestId};

/// Which tests and code take part in a ranking.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", default)]
pub struct Selection {
    /// Keep the tests that already failed in the baseline.
    pub ignore_baseline: bool,
    /// Globs of paths to leave out.
    pub exclude: Vec<String>,
    /// Patterns of test titles to leave out.
    pub exclude_tests: Vec<String>,
    /// If any, keep only the failing tests whose titles match one.
    pub failing: Vec<String>,
    /// If any, keep only these failing tests.
    pub focus: Vec<TestId>,
    /// Keep only the failing tests of this failure group, counted from 1.
    pub group: Option<u32>,
    /// Tests to leave out.
    pub set_aside: Vec<TestId>,
    /// Tests to keep despite the baseline and the patterns.
    pub restored: Vec<TestId>,
    /// Outcomes that replace the recorded ones.
    pub outcomes: Vec<OutcomeOverride>,
    /// Functions marked "not the bug". They and their statements leave the ranking; no score changes.
    pub cleared_functions: Vec<ElementId>,
    /// Files marked "not the bug".
    pub cleared_files: Vec<String>,
}

/// An outcome set by the user.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct OutcomeOverride {
    /// Which test.
    pub test: TestId,
    /// What it counts as.
    pub outcome: Outcome,
}
