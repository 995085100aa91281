//! Which tests count as failing, which as passing, and why the rest are set aside.

use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use super::SelectError;
use super::patterns::TitlePattern;
use crate::run::{Outcome, Run, Selection, TestId};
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
    failing: Vec<TestId>,
    passing: Vec<TestId>,
    warnings: Vec<Warning>,
}

impl Roles {
    pub(super) fn assign(run: &Run, selection: &Selection) -> Result<Self, SelectError> {
        check_ids(run, selection)?;
        let mut roles =
            Self { all: run.tests.iter().map(|test| role_of(test.outcome)).collect(), ..Self::default() };
        for change in &selection.outcomes {
            roles.all[change.test as usize] = role_of(change.outcome);
        }
        let by_outcome = roles.all.clone();

        if !selection.failing.is_empty() {
            let kept = roles.matching(run, &selection.failing);
            roles.keep_failing(|test| kept.contains(&test));
        }
        if !selection.ignore_baseline && selection.focus.is_empty() {
            roles.apply_baseline(run);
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
        for &test in &selection.set_aside {
            roles.all[test as usize] = Role::Excluded;
        }

        roles.report_baseline(run);
        roles.failing = roles.with(Role::Failing).collect();
        roles.passing = roles.with(Role::Passing).collect();
        Ok(roles)
    }

    /// Sets aside the failing tests that are not among `tests`, which are in order.
    pub(super) fn narrow_to(&mut self, tests: &[TestId]) {
        self.keep_failing(|test| tests.binary_search(&test).is_ok());
        self.failing = self.with(Role::Failing).collect();
    }

    /// Indexed by test.
    pub fn all(&self) -> &[Role] {
        &self.all
    }

    /// The tests that count as failing, in order.
    pub fn failing(&self) -> &[TestId] {
        &self.failing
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
                let message = format!("No test matches \"{}\".", pattern.text);
                self.warnings.push(Warning::new(WarningCode::UnmatchedPattern, message));
            }
            matched.extend(tests);
        }
        matched
    }

    fn apply_baseline(&mut self, run: &Run) {
        // Reporters join a test's suites with a space or with " > ".
        let plain = |title: &String| title.replace(" > ", " ");
        let failed_before: FxHashSet<_> = run.baseline.iter().flatten().map(plain).collect();
        let (old, new): (Vec<_>, Vec<_>) = self
            .with(Role::Failing)
            .partition(|&test| failed_before.contains(&plain(&run.tests[test as usize].name)));
        if !new.is_empty() {
            old.into_iter().for_each(|test| self.all[test as usize] = Role::AlreadyFailing);
        } else if !old.is_empty() {
            let message = "Every failing test was already failing in the baseline, so none is set aside.";
            self.warnings.push(Warning::new(WarningCode::NoNewFailure, message));
        }
    }

    fn report_baseline(&mut self, run: &Run) {
        let titles: Vec<_> =
            self.with(Role::AlreadyFailing).map(|test| &run.tests[test as usize].name).collect();
        if !titles.is_empty() {
            let tests = counted(titles.len(), "test");
            let message =
                format!("Set aside {tests} that already failed before the bug: {}.", examples(titles));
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
    let overridden = selection.outcomes.iter().map(|change| &change.test);
    for &test in
        selection.focus.iter().chain(&selection.set_aside).chain(&selection.restored).chain(overridden)
    {
        SelectError::check_id("test", test, run.tests.len())?;
    }
    let functions = run.functions.elements.len();
    selection.cleared_functions.iter().try_for_each(|&id| SelectError::check_id("function", id, functions))
}
