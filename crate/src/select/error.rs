//! Why a selection cannot be made or ranked.

use super::{Role, Roles};
use crate::refusal::Refusal;
use crate::run::{Outcome, Run};
use crate::warning::WarningCode;
use crate::wording::counted;

/// Why a selection cannot be made or ranked.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[allow(missing_docs, reason = "the messages say it")]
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
    #[error("No test failed, so there is nothing to rank ({} passed).", counted(*.passed, "test"))]
    NoFailingTest { passed: usize },
    #[error("No failing test has coverage, so there is nothing to rank. {detail}")]
    NoFailingCoverage { detail: String },
    #[error("Every failing test is set aside or left out, so there is nothing to rank.")]
    NoFailingTestSelected,
}

impl SelectError {
    pub(super) fn why_no_failure(run: &Run, roles: &Roles) -> Self {
        let uncovered =
            run.warnings.iter().find(|warning| warning.code == WarningCode::FailingWithoutCoverage);
        let unknown = roles.all().iter().filter(|&&role| role == Role::NoOutcome).count();
        if !roles.failing().is_empty() {
            let detail = if run.functions.elements.is_empty() && !run.statements.elements.is_empty() {
                "The coverage has statements and no functions: rank those (--level statement)."
            } else {
                "The failing tests ran none of the code that is ranked."
            };
            Self::NoFailingCoverage { detail: detail.into() }
        } else if run.tests.iter().any(|test| test.outcome == Outcome::Failed) {
            Self::NoFailingTestSelected
        } else if let Some(warning) = uncovered {
            Self::NoFailingCoverage { detail: warning.message.clone() }
        } else if unknown > 0 {
            Self::NoOutcomes { tests: unknown }
        } else {
            Self::NoFailingTest { passed: roles.passing().len() }
        }
    }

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
