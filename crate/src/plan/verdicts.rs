//! Finds the recorded tests again in a report, and says how each of them went.

use std::collections::{BTreeMap, VecDeque};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::protocol::{Attempt, Chosen, Report, TestResult};
use crate::case::Analysis;
use crate::run::{Outcome, Test, TestId};
use crate::source::failures::is_same_message;

/// Through this global, altered code reaches the harness. A `TypeError` may quote it.
const AGENT_GLOBAL: &str = "__faultlens_agent__";

/// The recorded tests.
pub struct Suite {
    pub tests: Vec<Test>,
    /// Those that count as passing.
    pub passing: Vec<TestId>,
    /// In the order of the run, skipped ones too.
    pub by_file: BTreeMap<String, Vec<TestId>>,
}

impl Suite {
    pub fn of(analysis: &Analysis) -> Self {
        let tests =
            analysis.run().tests.iter().map(|test| Test { order: None, ..test.clone() }).collect_vec();
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for (id, test) in (0..).zip(&tests) {
            by_file.entry(test.file.clone().unwrap_or_default()).or_default().push(id);
        }
        Self { tests, passing: analysis.roles().passing().to_vec(), by_file }
    }

    pub fn test(&self, id: TestId) -> &Test {
        &self.tests[id as usize]
    }

    pub fn file_of(&self, id: TestId) -> &str {
        self.test(id).file.as_deref().unwrap_or_default()
    }

    pub fn failed(&self, id: TestId) -> bool {
        self.test(id).outcome == Outcome::Failed
    }

    /// Those of a file that ran.
    pub fn tests_in(&self, file: &str) -> impl Iterator<Item = TestId> {
        let all = self.by_file.get(file).into_iter().flatten().copied();
        all.filter(|&id| self.test(id).outcome != Outcome::Skipped)
    }

    /// A failed hook, or a file that failed to load, stands for its whole file.
    pub fn chosen(&self, tests: &[TestId]) -> Vec<Chosen> {
        let choose = |&id: &TestId| Chosen {
            file: self.file_of(id).into(),
            name: (!self.test(id).hook).then(|| self.test(id).name.clone()),
        };
        tests.iter().map(choose).unique().collect()
    }

    /// Every test of these tests' files.
    pub fn whole_files(&self, tests: &[TestId]) -> Vec<Chosen> {
        tests.iter().map(|&id| self.file_of(id)).unique().map(Chosen::whole).collect()
    }
}

impl Chosen {
    pub fn whole(file: &str) -> Self {
        Self { file: file.into(), name: None }
    }
}

pub struct Verdicts {
    pub report: Report,
    /// For each recorded test that ran, its error if it failed.
    errors: FxHashMap<TestId, Option<String>>,
    /// Whether something failed that is no recorded test, such as a hook.
    pub has_other_failure: bool,
}

impl Verdicts {
    pub fn of(suite: &Suite, attempt: &Attempt, mut report: Report) -> Self {
        let chosen = attempt.tests.as_deref();
        let only_file = chosen.and_then(|tests| tests.iter().map(|test| &test.file).all_equal_value().ok());
        let mut by_file = std::mem::take(&mut report.results)
            .into_iter()
            .into_group_map_by(|result| result.file.as_ref().or(only_file).cloned().unwrap_or_default());
        let whole: FxHashSet<&String> = match chosen {
            Some(tests) => tests.iter().filter(|test| test.name.is_none()).map(|test| &test.file).collect(),
            None => suite.by_file.keys().collect(),
        };
        for &file in &whole {
            by_file.entry(file.clone()).or_default();
        }
        let has_any_result = by_file.values().any(|results| !results.is_empty());

        let mut verdicts = Self { report, errors: FxHashMap::default(), has_other_failure: false };
        for (file, results) in by_file {
            let has_run = !results.is_empty() || (file.is_empty() && has_any_result);
            let mut unknown = verdicts.match_titles(suite, &file, results);
            if whole.contains(&file) {
                verdicts.match_places(suite, &file, &mut unknown);
            }
            let error = unknown.into_iter().find_map(|result| result.error);
            verdicts.has_other_failure |= error.is_some();
            // A hook that succeeds has no result. It is mended when its file runs and nothing fails in its place.
            let error = error.or(verdicts.report.file_error.clone());
            if whole.contains(&file) && (has_run || error.is_some()) {
                for hook in suite.tests_in(&file).filter(|&id| suite.test(id).hook) {
                    verdicts.errors.entry(hook).or_insert(error.clone());
                }
            }
        }
        verdicts
    }

    /// Tests with one title run together, and are paired in order. Returns the results that are left.
    fn match_titles(&mut self, suite: &Suite, file: &str, results: Vec<TestResult>) -> Vec<TestResult> {
        let mut titled = FxHashMap::<&str, VecDeque<_>>::default();
        let ran_first = suite.by_file.get(file).into_iter().flatten();
        for &id in ran_first.sorted_by_key(|&&id| suite.test(id).outcome == Outcome::Skipped) {
            titled.entry(&suite.test(id).name).or_default().push_back(id);
        }
        let mut unknown = Vec::new();
        for result in results {
            match titled.get_mut(&*result.name).and_then(VecDeque::pop_front) {
                Some(id) => drop(self.errors.insert(id, result.error)),
                None => unknown.push(result),
            }
        }
        unknown
    }

    /// A title may differ from run to run. If as many tests are missing as are unknown, their places pair them.
    fn match_places(&mut self, suite: &Suite, file: &str, unknown: &mut Vec<TestResult>) {
        let is_missing = |id: &TestId| !suite.test(*id).hook && !self.errors.contains_key(id);
        let missing = suite.tests_in(file).filter(is_missing).collect_vec();
        let is_at = |(&id, result): (&TestId, &TestResult)| {
            result.line.is_none_or(|line| suite.test(id).line == Some(line))
        };
        if missing.len() == unknown.len() && missing.iter().zip(unknown.iter()).all(is_at) {
            self.errors.extend(missing.into_iter().zip(unknown.drain(..).map(|result| result.error)));
        }
    }

    pub fn has_results(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn ran(&self, test: TestId) -> bool {
        self.errors.contains_key(&test)
    }

    pub fn tests(&self) -> impl Iterator<Item = TestId> {
        self.errors.keys().copied().sorted()
    }

    pub fn error(&self, test: TestId) -> Option<&str> {
        self.errors.get(&test)?.as_deref()
    }

    pub fn is_refused(&self) -> bool {
        !self.report.refused.is_empty()
    }

    /// Whether it was cut short or refused, so that a pass in it counts for nothing.
    pub fn is_void(&self) -> bool {
        self.report.was_stopped || self.is_refused()
    }

    pub fn passed(&self, test: TestId) -> bool {
        !self.is_void() && self.errors.get(&test) == Some(&None)
    }

    pub fn failed(&self, test: TestId) -> bool {
        !self.is_void() && self.error(test).is_some()
    }

    pub fn fails_as_recorded(&self, suite: &Suite, test: TestId) -> bool {
        let recorded = suite.test(test).error.as_ref().map_or("", |error| &error.message);
        let is_same = |error: &str| error.contains(AGENT_GLOBAL) || is_same_message(error, recorded);
        !self.is_void() && self.error(test).is_some_and(is_same)
    }

    pub fn has_served(&self, file: &str) -> bool {
        self.report.served.iter().any(|served| served == file)
    }
}
