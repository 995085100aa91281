//! Says what did not match.

use itertools::Itertools;

use super::Matching;
use crate::import::results::Results;
use crate::import::warnings::about;
use crate::run::{Outcome, Run};
use crate::source::titles::plain_title;
use crate::warning::WarningCode::*;

const WITHOUT_COVERAGE: &str = "The results list {n} with no coverage: {names}.";
const NOTHING_MATCHES: &str = "The results list {n} ({names}), but no coverage is named after a test in them. If \
    the files cover whole suites, record per-test coverage with `faultlens record -- npm test`.";

const SET_UP: &str =
    "The results list {n} with no coverage, and tests that were blocked are missing: {names}.";
const AMBIGUOUS: &str = "Set aside {n} whose name fits results that differ in outcome: {names}. A test,outcome \
    CSV can settle it.";
const NO_RESULT: &str =
    "Set aside {n} with coverage but no result: {names}. A test,outcome CSV can settle it.";
const KEPT: &str = "Kept the recorded outcome of {n}, though a report gives another: {names}.";
const OVERRULED: &str = "The table changes the outcome of {n}: {names}.";

impl Matching {
    pub fn warn(&self, run: &mut Run, results: &[Results]) {
        let has_said_unknown =
            run.warnings.iter().any(|it| matches!(it.code, MissingOutcome | AmbiguousOutcome));
        // With no outcomes at all there is no ranking to warn about, and the inventory says what is missing.
        let has_no_outcomes = run.tests.iter().all(|test| test.outcome == Outcome::Unknown);
        if results.is_empty() && (has_said_unknown || has_no_outcomes) {
            return;
        }
        if !results.is_empty() {
            run.warnings.retain(|warning| !matches!(warning.code, MissingOutcome | AmbiguousOutcome));
        }
        let uncovered = |outcome, hook| {
            let tests = results.iter().flat_map(|results| &results.tests);
            let titles = tests
                .filter(|test| (test.outcome, test.hook) == (outcome, hook))
                .map(|test| test.name.as_str());
            titles.filter(|title| !self.covered.contains(&plain_title(title))).unique().collect_vec()
        };
        fn listed(names: &[String]) -> Vec<&str> {
            names.iter().map(String::as_str).collect()
        }
        let unknown = |is_ambiguous| {
            let tests =
                run.tests.iter().zip(&self.is_ambiguous).filter(|(test, _)| test.outcome == Outcome::Unknown);
            tests.filter(|(_, flag)| **flag == is_ambiguous).map(|(test, _)| test.name.as_str()).collect_vec()
        };
        let without_coverage = if has_no_outcomes { NOTHING_MATCHES } else { WITHOUT_COVERAGE };
        let findings = [
            about(
                FailingWithoutCoverage,
                &uncovered(Outcome::Failed, false),
                "failing test",
                without_coverage,
            ),
            about(SetupFailure, &uncovered(Outcome::Failed, true), "set-up failure", SET_UP),
            about(MissingCoverage, &uncovered(Outcome::Passed, false), "passing test", WITHOUT_COVERAGE),
            about(AmbiguousOutcome, &unknown(true), "test", AMBIGUOUS),
            about(MissingOutcome, &unknown(false), "test", NO_RESULT),
            about(ConflictingOutcome, &listed(&self.kept), "test", KEPT),
            about(ConflictingOutcome, &listed(&self.overruled), "test", OVERRULED),
        ];
        run.warnings.extend(findings.into_iter().flatten());
    }
}
