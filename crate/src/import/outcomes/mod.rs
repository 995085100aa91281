//! Gives a run's tests the outcomes of the results that were given beside it.

mod corrections;
mod titles;

use std::ptr;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inventory::Found;
use super::results::Results;
use super::warnings::about;
use crate::run::Outcome::{self, Failed, Passed, Skipped, Unknown};
use crate::run::{Run, Test};
use crate::source::titles::plain_title;
use crate::warning::WarningCode::*;
pub use corrections::apply_later;
use titles::Candidates;
pub use titles::Titles;

const UNCOVERED: &str = "The results list {n} with no coverage: {names}. Add it, or they take no part.";
const NOTHING_MATCHES: &str = "The results list {n} ({names}), but no coverage is named after a test in them. If \
    the files cover whole suites, record per-test coverage with `faultlens record -- npm test`.";
const SET_UP: &str = "The results list {n} with no coverage, and tests that were blocked are missing: {names}. Fix that first.";
const AMBIGUOUS: &str = "Set aside {n} whose name fits results that differ in outcome: {names}. A test,outcome \
    CSV can settle it.";
const NO_RESULT: &str =
    "Set aside {n} with coverage but no result: {names}. A test,outcome CSV can settle it.";
const EMPTY: &str = "results with no test in them: run the tests again";
const FOREIGN: &str = "the results of another suite, whose tests have no coverage here: give this suite's";
const KEPT: &str = "Kept the recorded outcome of {n}, though a report gives another: {names}. To let the report win, give it after the run.";
const OVERRULED: &str = "The table changes the outcome of {n}: {names}.";

/// What else is known about the names of a run's tests.
#[derive(Default)]
pub struct TestNames {
    /// For each test that was made from coverage files, what may stand for its title. These tests come first.
    pub aliases: Vec<Vec<String>>,
    /// The plain titles that reports beside single tests' coverage account for.
    pub reported: FxHashSet<String>,
    /// A bug's tests have their exact titles, in the order in which they ran. Its report is of another execution.
    pub is_from_bugsjs: bool,
}

/// What has matched so far, and what has not.
#[derive(Default)]
struct Matching {
    /// Plain titles.
    covered: FxHashSet<String>,
    ambiguous: FxHashSet<usize>,
    kept: Vec<String>,
    overruled: Vec<String>,
}

/// A report fills in unknown outcomes. A table, which the user writes, also replaces known ones.
#[inline(never)]
pub fn assign(run: &mut Run, results: &[&Results], names: &TestNames) {
    Matching::of(&mut run.tests, results, names).warn(run, results, names.is_from_bugsjs);
}

/// Refuses the results that are empty or of another suite, as long as the run has outcomes without them.
pub fn remove_foreign(run: &Run, results: &mut Vec<Found<Results>>, names: &TestNames) {
    let has_outcomes = run.tests.iter().any(|test| test.outcome != Unknown);
    if results.len() + usize::from(has_outcomes) < 2 {
        return;
    }
    let mut tests = run.tests.iter().map(|test| Test::new(&test.name, Unknown)).collect_vec();
    let Matching { covered, .. } =
        Matching::of(&mut tests, &results.iter().map(|(_, it)| it).collect_vec(), names);
    let objection = |results: &Results| {
        let listed = || results.tests.iter().filter(|test| !test.hook);
        let matched = listed().filter(|test| covered.contains(&plain_title(&test.name))).count();
        // Different suites may share a few titles, so most of the results or most of the tests must match.
        let is_foreign = matched * 2 < listed().count().min(run.tests.len());
        results.tests.is_empty().then_some(EMPTY).or(is_foreign.then_some(FOREIGN))
    };
    if has_outcomes || results.iter().any(|(_, results)| objection(results).is_none()) {
        results.retain(|(file, it)| {
            objection(it).inspect(|why| file.refuse(*why, Some(IgnoredFiles))).is_none()
        });
    }
}

impl Matching {
    fn of(tests: &mut [Test], results: &[&Results], names: &TestNames) -> Self {
        let mut matching = Self { covered: names.reported.clone(), ..Self::default() };
        for is_table in [false, true].into_iter().filter(|&kind| results.iter().any(|it| it.is_table == kind))
        {
            let titles = Titles::of(results.iter().copied().filter(|it| it.is_table == is_table));
            matching.match_with(tests, &titles, is_table, names);
        }
        matching
    }

    fn match_with(&mut self, tests: &mut [Test], titles: &Titles<'_>, is_table: bool, names: &TestNames) {
        let names_of =
            |id: usize| [&tests[id].name].into_iter().chain(names.aliases.get(id).into_iter().flatten());
        let exact =
            (0..tests.len()).map(|id| names_of(id).find_map(|name| titles.find_exactly(name))).collect_vec();
        // Loose matching makes "x < 1" equal "x > 1", so a result that a test matches exactly is not used again.
        let taken: FxHashSet<_> = exact.iter().flatten().map(|found| &found.tests[0].name).collect();
        let is_free =
            |found: &&Candidates<'_>| found.differ_in_title || !taken.contains(&found.tests[0].name);
        let mut matches: FxHashMap<_, (_, Vec<usize>)> = FxHashMap::default();
        for (id, exact) in exact.iter().enumerate() {
            let loose = || titles.find(names_of(id)).filter(is_free);
            if let Some(found) = if names.is_from_bugsjs { *exact } else { exact.or_else(loose) } {
                matches.entry(ptr::from_ref(found)).or_insert((found, Vec::new())).1.push(id);
            }
        }
        for (found, ids) in matches.into_values().sorted_unstable_by_key(|(_, ids)| ids[0]) {
            self.covered.extend(found.tests.iter().map(|result| plain_title(&result.name)));
            self.ambiguous.extend(ids.iter().filter(|_| found.differ_in_outcome));
            let is_in_order = names.is_from_bugsjs && [found.listed, found.tests.len()] == [ids.len(); 2];
            for (nth, &id) in ids.iter().enumerate() {
                let result = match found.differ_in_outcome {
                    _ if is_in_order => Some(found.tests[nth]),
                    true => found.only_in_file_of(&tests[id]),
                    false => Some(found.tests[0]),
                };
                let Some(result) = result else { continue };
                if tests[id].outcome == Unknown && id < names.aliases.len() && !found.differ_in_title {
                    tests[id].name.clone_from(&result.name);
                }
                let is_same_test = !found.differ_in_title || found.differ_in_outcome && !is_in_order;
                self.apply(&mut tests[id], result, is_table, is_same_test);
            }
        }
    }

    fn apply(&mut self, test: &mut Test, result: &Test, is_table: bool, is_same_test: bool) {
        if test.outcome == Unknown {
            (test.outcome, test.hook, test.flaky) = (result.outcome, result.hook, result.flaky);
        } else if test.outcome != result.outcome && is_table {
            self.overruled.push(test.name.clone());
            (test.outcome, test.error) = (result.outcome, None);
        } else if test.outcome != result.outcome && result.outcome != Skipped {
            // A shard's report lists the other shards' tests as skipped, so a skip never conflicts.
            self.kept.push(test.name.clone());
        }
        if is_same_test && test.outcome == result.outcome {
            test.error = test.error.take().or_else(|| result.error.clone());
            test.file = test.file.take().or_else(|| result.file.clone());
        }
    }

    fn warn(&self, run: &mut Run, results: &[&Results], is_from_bugsjs: bool) {
        let is_about_unknown = |code| matches!(code, MissingOutcome | AmbiguousOutcome);
        // With no outcomes at all there is no ranking to warn about, and the inventory says what is missing.
        let has_no_outcomes = run.tests.iter().all(|test| test.outcome == Unknown);
        if results.is_empty() && (has_no_outcomes || run.warnings.iter().any(|it| is_about_unknown(it.code)))
        {
            return;
        }
        run.warnings.retain(|warning| !is_about_unknown(warning.code));
        let uncovered = |outcomes: &'static [Outcome], hook: bool| {
            let tests =
                results.iter().flat_map(|it| &it.tests).filter(move |it| outcomes.contains(&it.outcome));
            let titles = tests.filter(move |it| (it.hook && !is_from_bugsjs) == hook).map(|test| &test.name);
            titles.filter(|title| !self.covered.contains(&plain_title(title))).unique()
        };
        let unknown = |is_ambiguous: bool| {
            let ids = (0..run.tests.len()).filter(|&id| run.tests[id].outcome == Unknown);
            ids.filter(move |id| self.ambiguous.contains(id) == is_ambiguous).map(|id| &run.tests[id].name)
        };
        let failing = if has_no_outcomes && !is_from_bugsjs { NOTHING_MATCHES } else { UNCOVERED };
        let passing = uncovered(&[Passed], false).take_while(|_| !is_from_bugsjs);
        let warnings = [
            about(FailingWithoutCoverage, uncovered(&[Failed, Unknown], false), "failing test", failing),
            about(SetupFailure, uncovered(&[Failed], true), "set-up failure", SET_UP),
            about(MissingCoverage, passing, "passing test", UNCOVERED),
            about(AmbiguousOutcome, unknown(true), "test", AMBIGUOUS),
            about(MissingOutcome, unknown(false), "test", NO_RESULT),
            about(ConflictingOutcome, &self.kept, "test", KEPT),
            about(ConflictingOutcome, &self.overruled, "test", OVERRULED),
        ];
        run.warnings.extend(warnings.into_iter().flatten());
    }
}
