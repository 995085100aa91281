//! Why a selection cannot be made or ranked.

use crate::refusal::Refusal;
use crate::wording::counted;

/// Why a selection cannot be made or ranked.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum SelectError {
    #[error("There is no {kind} {id}: this run has {}.", counted(*.count, kind))]
    UnknownId { kind: &'static str, id: u32, count: usize },
    #[error("There is no failure group {group}: this run has {}.", counted(*.count, "group"))]
    UnknownGroup { group: u32, count: usize },
    #[error("This run has no statement counts. Record them with `faultlens record -- npm test`.")]
    NoStatements,
    #[error(
        "This run has no call stacks. Record them with `faultlens record -- npm test` (without --counts-only), \
         or count calls instead (--weights calls)."
    )]
    NoStacks,
    #[error("Call stacks hold functions, not statements. Count calls instead (--weights calls).")]
    NoStatementStacks,
    #[error(
        "There is coverage for {}, but no results say which failed. Add the test runner's report (such as \
         Mocha's JSON) or a test,outcome CSV, or mark the failing tests on the page.",
        counted(*.tests, "test")
    )]
    NoOutcomes { tests: usize },
    #[error("No test is known to have failed, so there is nothing to rank. {detail}")]
    #[strum(serialize = "no-outcomes")]
    UnsettledOutcomes { detail: String },
    #[error("No test failed, so there is nothing to rank ({} passed).", counted(*.passed, "test"))]
    NoFailingTest { passed: usize },
    #[error("No failing test has coverage, so there is nothing to rank. {detail}")]
    NoFailingCoverage { detail: String },
    #[error("Every failing test is set aside or left out, so there is nothing to rank.")]
    NoFailingTestSelected,
    #[error("Every test is skipped, set aside or left out, so there is nothing to measure.")]
    NoTestSelected,
}

impl SelectError {
    /// Fails unless `id` indexes a list of `count` things.
    pub fn check_id(kind: &'static str, id: u32, count: usize) -> Result<(), Self> {
        if (id as usize) < count { Ok(()) } else { Err(Self::UnknownId { kind, id, count }) }
    }
}

impl Refusal for SelectError {
    fn code(&self) -> &'static str {
        self.into()
    }
}
