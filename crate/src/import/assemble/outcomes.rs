//! Gives a run's tests the outcomes of the results that were given beside it.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::roots::Roots;
use super::titles::{Candidates, Titles};
use crate::import::results::Results;
use crate::import::warnings::about;
use crate::run::{Outcome, Run, Test};
use crate::warning::WarningCode::{self, *};

/// What is known of tests that were made from coverage files. They come first in the run.
#[derive(Default)]
pub struct Clues {
    /// For each test, the names that may stand for its title, the likeliest first.
    pub names: Vec<Vec<String>>,
    /// Titles that reports beside single tests' coverage account for.
    pub reported: FxHashSet<String>,
    pub roots: Roots,
}

/// What went wrong, by title.
#[derive(Default)]
struct Unmatched<'a> {
    covered: FxHashSet<&'a str>,
    ambiguous: Vec<String>,
    unknown: Vec<String>,
    kept: Vec<String>,
    overruled: Vec<String>,
}

/// A report fills in unknown outcomes. A table is the user's own word, and replaces known ones too.
pub fn assign(run: &mut Run, results: &[Results], clues: &Clues) {
    let [reports, tables] = [false, true]
        .map(|is_table| Titles::of(results.iter().filter(|it| it.is_table == is_table).collect()));
    let mut found =
        Unmatched { covered: clues.reported.iter().map(String::as_str).collect(), ..Unmatched::default() };
    let mut settled = FxHashSet::default();
    for (id, test) in run.tests.iter_mut().enumerate() {
        let (was_unknown, is_named_after_file) = (test.outcome == Outcome::Unknown, id < clues.names.len());
        let mut names = clues.names.get(id).cloned().unwrap_or_default();
        let mut is_ambiguous = false;
        for (titles, is_table) in [(&reports, false), (&tables, true)] {
            names.insert(0, test.name.clone());
            let Some(candidates) = titles.find(&names) else { continue };
            // Thousands of tests may share one title.
            if settled.insert(std::ptr::from_ref(candidates)) {
                found.covered.extend(candidates.tests.iter().map(|result| result.name.as_str()));
            }
            is_ambiguous |= candidates.differ_in_outcome;
            if !candidates.differ_in_outcome {
                found.apply(test, candidates, is_table, is_named_after_file);
            }
        }
        if is_named_after_file {
            test.file = test.file.as_deref().map(|file| clues.roots.relative(file));
        }
        if was_unknown && test.outcome == Outcome::Unknown {
            if is_ambiguous { &mut found.ambiguous } else { &mut found.unknown }.push(test.name.clone());
        }
    }
    found.warn(run, results);
}

impl Unmatched<'_> {
    fn apply(&mut self, test: &mut Test, candidates: &Candidates<'_>, is_table: bool, may_rename: bool) {
        let Some(&result) = candidates.tests.first() else { return };
        if test.outcome == Outcome::Unknown {
            if may_rename && !candidates.differ_in_title {
                test.name.clone_from(&result.name);
            }
            (test.outcome, test.hook, test.flaky) = (result.outcome, result.hook, result.flaky);
        } else if test.outcome != result.outcome && is_table {
            self.overruled.push(test.name.clone());
            (test.outcome, test.error) = (result.outcome, None);
        } else if test.outcome != result.outcome {
            // A shard's report lists the other shards' tests as skipped.
            self.kept.extend((result.outcome != Outcome::Skipped).then(|| test.name.clone()));
            return;
        }
        if !candidates.differ_in_title {
            test.error = test.error.take().or_else(|| result.error.clone());
            test.file = test.file.take().or_else(|| result.file.clone());
        }
    }

    fn warn(&self, run: &mut Run, results: &[Results]) {
        let has_said_unknown =
            run.warnings.iter().any(|it| matches!(it.code, MissingOutcome | AmbiguousOutcome));
        if has_said_unknown && results.is_empty() {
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
            titles.filter(|title| !self.covered.contains(title)).unique().collect_vec()
        };
        fn listed(names: &[String]) -> Vec<&str> {
            names.iter().map(String::as_str).collect()
        }
        let findings: [(WarningCode, _, _, _); 7] = [
            (
                FailingWithoutCoverage,
                uncovered(Outcome::Failed, false),
                "failing test",
                "The results list {n} with no coverage: {names}.",
            ),
            (
                SetupFailure,
                uncovered(Outcome::Failed, true),
                "set-up failure",
                "The results list {n} with no coverage, and blocked tests are missing: {names}.",
            ),
            (
                MissingCoverage,
                uncovered(Outcome::Passed, false),
                "passing test",
                "The results list {n} with no coverage: {names}.",
            ),
            (
                AmbiguousOutcome,
                listed(&self.ambiguous),
                "test",
                "Set aside {n} whose name fits results that differ in outcome: {names}. A test,outcome CSV can settle it.",
            ),
            (
                MissingOutcome,
                listed(&self.unknown),
                "test",
                "Set aside {n} with coverage but no result: {names}. A test,outcome CSV can settle it.",
            ),
            (
                ConflictingOutcome,
                listed(&self.kept),
                "test",
                "Kept the recorded outcome of {n}, though a report gives another: {names}.",
            ),
            (
                ConflictingOutcome,
                listed(&self.overruled),
                "test",
                "The table changes the outcome of {n}: {names}.",
            ),
        ];
        run.warnings.extend(
            findings.iter().filter_map(|(code, names, noun, template)| about(*code, names, noun, template)),
        );
    }
}
