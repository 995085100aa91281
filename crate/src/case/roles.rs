//! Which tests count as failing, which as passing, and why the rest are set aside.

use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use super::error::SelectError;
use super::{Case, Selection};
use crate::run::LayerKind::{Functions, Statements};
use crate::run::{Outcome, Run, TestId};
use crate::source::titles::TitlePattern;
use crate::warning::{Warning, WarningCode};
use crate::wording::{counted, examples};

/// The part that a test plays in a ranking.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// Counts as failing.
    Failing,
    /// Counts as passing.
    Passing,
    /// Set aside because it fails in the baseline too.
    AlreadyFailing,
    /// Set aside because other failures are in focus.
    OtherFailure,
    /// Set aside because it failed only in the wake of another failure.
    Secondary,
    /// Set aside by the user.
    Excluded,
    /// Set aside because it did not run.
    Skipped,
    /// Set aside because its outcome is unknown.
    NoOutcome,
}

/// How many tests take part.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TestTotals {
    /// Tests that count as passing.
    pub passed: usize,
    /// Tests that count as failing.
    pub failed: usize,
    /// All the others.
    pub set_aside: usize,
}

/// The role of every test under one selection.
#[derive(Debug, Default)]
pub struct Roles {
    all: Vec<Role>,
    /// The failing tests before the user sets any aside or chooses a group.
    before_group: Vec<TestId>,
    failing: Vec<TestId>,
    passing: Vec<TestId>,
    warnings: Vec<Warning>,
}

impl Roles {
    pub(super) fn assign(case: &Case, selection: &Selection) -> Result<Self, SelectError> {
        let run = &case.run;
        check_ids(run, selection)?;
        let mut roles =
            Self { all: run.tests.iter().map(|test| role_of(test.outcome)).collect(), ..Self::default() };
        for change in &selection.outcomes {
            roles.all[change.test as usize] = role_of(change.outcome);
        }
        let by_outcome = roles.all.clone();

        if selection.failing.is_empty() && selection.focus.is_empty() {
            roles.set_aside_unless_all(Role::Secondary, |test| run.tests[test as usize].secondary);
        }
        if !selection.failing.is_empty() {
            let kept = roles.matching(run, &selection.failing);
            roles.keep_failing(|test| kept.contains(&test));
        }
        if !selection.ignore_baseline && selection.focus.is_empty() {
            roles.apply_baseline(case);
        }
        for test in roles.matching(run, &selection.exclude_tests) {
            roles.all[test as usize] = Role::Excluded;
        }
        for &test in &selection.restored {
            roles.all[test as usize] = by_outcome[test as usize];
        }
        if !selection.focus.is_empty() {
            roles.keep_failing(|test| selection.focus.contains(&test));
        }
        roles.before_group = roles.with(Role::Failing).collect();
        for &test in &selection.set_aside {
            roles.all[test as usize] = Role::Excluded;
        }

        roles.report_baseline(run);
        roles.keep_group(&selection.group_tests);
        roles.failing = roles.with(Role::Failing).collect();
        roles.passing = roles.with(Role::Passing).collect();
        Ok(roles)
    }

    /// Indexed by test.
    pub fn all(&self) -> &[Role] {
        &self.all
    }

    /// The tests that count as failing, in order.
    pub fn failing(&self) -> &[TestId] {
        &self.failing
    }

    /// The tests that failure groups are formed of. Those that the user has set aside are among them, so that the
    /// groups stay as they are.
    pub fn failing_to_group(&self) -> &[TestId] {
        &self.before_group
    }

    /// The tests that count as passing, in order.
    pub fn passing(&self) -> &[TestId] {
        &self.passing
    }

    /// How many tests take part.
    pub fn totals(&self) -> TestTotals {
        let (passed, failed) = (self.passing.len(), self.failing.len());
        TestTotals { passed, failed, set_aside: self.all.len() - passed - failed }
    }

    pub(super) fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Why there is nothing to rank.
    pub fn why_no_failure(&self, run: &Run) -> SelectError {
        let warned = |code| run.warnings.iter().find(|warning| warning.code == code);
        let unsettled = warned(WarningCode::AmbiguousOutcome).or(warned(WarningCode::MissingOutcome));
        let unknown = self.all().iter().filter(|&&role| role == Role::NoOutcome).count();
        if !self.failing().is_empty() {
            let detail = if run.layers[Functions].is_empty() && !run.layers[Statements].is_empty() {
                "The coverage has statements and no functions: rank those (--level statement)."
            } else {
                "The failing tests ran none of the code that is ranked."
            };
            SelectError::NoFailingCoverage { detail: detail.into() }
        } else if run.tests.iter().any(|test| test.outcome == Outcome::Failed) {
            SelectError::NoFailingTestSelected
        } else if let Some(warning) = warned(WarningCode::FailingWithoutCoverage) {
            SelectError::NoFailingCoverage { detail: warning.message.clone() }
        } else if let Some(warning) = unsettled.filter(|_| unknown > 0) {
            SelectError::UnsettledOutcomes { detail: warning.message.clone() }
        } else if unknown > 0 {
            SelectError::NoOutcomes { tests: unknown }
        } else {
            SelectError::NoFailingTest { passed: self.passing().len() }
        }
    }

    fn with(&self, wanted: Role) -> impl Iterator<Item = TestId> {
        (0..).zip(&self.all).filter(move |(_, role)| **role == wanted).map(|(test, _)| test)
    }

    fn keep_failing(&mut self, keep: impl Fn(TestId) -> bool) {
        for (test, role) in (0..).zip(&mut self.all) {
            if *role == Role::Failing && !keep(test) {
                *role = Role::OtherFailure;
            }
        }
    }

    fn matching(&mut self, run: &Run, patterns: &[String]) -> FxHashSet<TestId> {
        let mut matched = FxHashSet::default();
        for pattern in patterns.iter().map(|text| TitlePattern::new(text)) {
            let mut tests =
                run.test_ids().filter(|&id| pattern.matches(&run.tests[id as usize].name)).peekable();
            if tests.peek().is_none() {
                let message = format!("No test matches \"{}\". Give a part of its full title.", pattern.text);
                self.warnings.push(Warning::new(WarningCode::UnmatchedPattern, message));
            }
            matched.extend(tests);
        }
        matched
    }

    /// Sets failing tests aside unless that would leave none, and says whether it would.
    fn set_aside_unless_all(&mut self, role: Role, applies: impl Fn(TestId) -> bool) -> bool {
        let (chosen, others): (Vec<_>, Vec<_>) = self.with(Role::Failing).partition(|&test| applies(test));
        chosen.iter().filter(|_| !others.is_empty()).for_each(|&test| self.all[test as usize] = role);
        others.is_empty() && !chosen.is_empty()
    }

    fn apply_baseline(&mut self, case: &Case) {
        let Some(baseline) = &case.baseline else { return };
        let old = baseline.old_failures(&case.run);
        if self.set_aside_unless_all(Role::AlreadyFailing, |test| old.contains(&test)) {
            let message = "Every failing test was already failing in the baseline, so none is set aside. \
                           To rank only new failures, give a baseline from before them.";
            self.warnings.push(Warning::new(WarningCode::NoNewFailure, message));
        }
    }

    fn keep_group(&mut self, tests: &[TestId]) {
        let group: FxHashSet<_> = tests.iter().collect();
        if !group.is_empty() && self.set_aside_unless_all(Role::OtherFailure, |test| !group.contains(&test)) {
            let message = "No test of the chosen group counts as failing any more, so all failing tests are \
                           ranked. Choose another group.";
            self.warnings.push(Warning::new(WarningCode::UnmatchedPattern, message));
        }
    }

    fn report_baseline(&mut self, run: &Run) {
        let titles: Vec<_> =
            self.with(Role::AlreadyFailing).map(|test| &run.tests[test as usize].name).collect();
        if !titles.is_empty() {
            let tests = counted(titles.len(), "test");
            let message = format!(
                "Set aside {tests} that already failed before the bug: {}. To keep them, use --no-baseline.",
                examples(titles)
            );
            self.warnings.push(Warning::new(WarningCode::AlreadyFailing, message));
        }
    }
}

fn role_of(outcome: Outcome) -> Role {
    match outcome {
        Outcome::Passed => Role::Passing,
        Outcome::Failed => Role::Failing,
        Outcome::Skipped => Role::Skipped,
        Outcome::Unknown => Role::NoOutcome,
    }
}

fn check_ids(run: &Run, selection: &Selection) -> Result<(), SelectError> {
    let lists = [&selection.focus, &selection.group_tests, &selection.set_aside, &selection.restored];
    let mut tests = lists.into_iter().flatten().chain(selection.outcomes.iter().map(|change| &change.test));
    tests.try_for_each(|&test| SelectError::check_id("test", test, run.tests.len()))
}
