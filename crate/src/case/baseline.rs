//! What an earlier run showed, and which of today's failures it had already.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::run::LayerKind::Functions;
use crate::run::{
    ElementKey, KeyedFunctions, KeyedTests, Outcome, Row, Run, Test, TestError, TestId, TestKey,
};
use crate::source::failures::is_same_failure;
use crate::source::frames::frames;
use crate::source::paths::tails;

/// What is kept of an earlier run.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Baseline {
    /// Tests that failed, of which only the title is known.
    pub titles: Vec<String>,
    /// Tests that failed, with how they did.
    pub failures: Vec<EarlierFailure>,
    /// The functions that today's new failures run and did not run then, if the earlier run has coverage.
    pub newly_reached: Option<Vec<ElementKey>>,
}

/// A test that failed in the earlier run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct EarlierFailure {
    /// Which test.
    pub test: TestKey,
    /// Where it was defined in its file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// Why it failed.
    pub error: Option<TestError>,
}

impl Baseline {
    /// A baseline that matches by title alone.
    pub fn of_titles(titles: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { titles: titles.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// The failures among an earlier run's tests. A test whose outcome is unknown shares its title with one
    /// that failed, and the report does not say which of them did.
    pub fn of_tests(tests: &[Test]) -> Self {
        let keyed = KeyedTests::of(tests).keys.into_iter().zip(tests);
        let failed = keyed.filter(|(_, test)| test.outcome == Outcome::Failed);
        let failure = |(key, test): (TestKey, &Test)| EarlierFailure {
            test: key,
            line: test.line,
            error: test.error.as_deref().cloned(),
        };
        let unknown = tests.iter().filter(|test| test.outcome == Outcome::Unknown).map(|test| &test.name);
        Self { failures: failed.map(failure).collect(), ..Self::of_titles(unknown) }
    }

    /// Compares an earlier run with today's.
    pub fn of_run(earlier: &Run, today: &Run) -> Self {
        let mut baseline = Self { titles: Vec::new(), ..Self::of_tests(&earlier.tests) };
        if !earlier.layers[Functions].is_empty() {
            baseline.newly_reached = Some(newly_reached(earlier, today, &baseline.old_failures(today)));
        }
        baseline
    }

    /// Adds what another part of the earlier run showed.
    pub fn extend(&mut self, more: Self) {
        self.titles.extend(more.titles);
        self.failures.extend(more.failures);
        if let Some(functions) = more.newly_reached {
            self.newly_reached.get_or_insert_default().extend(functions);
        }
    }

    /// Today's tests that failed then, unless they now fail in another way.
    pub fn old_failures(&self, today: &Run) -> BTreeSet<TestId> {
        let tests = KeyedTests::of(&today.tests);
        let by_title = self.titles.iter().flat_map(|title| tests.titled(title)).copied();
        let by_key = self.failures.iter().filter_map(|failure| {
            let id = tests.find(&failure.test)?;
            failure.is_repeated_by(&today.tests[id as usize]).then_some(id)
        });
        by_title.chain(by_key).collect()
    }
}

impl EarlierFailure {
    /// Whether a test that fails today fails as it did then, as far as both runs tell.
    fn is_repeated_by(&self, test: &Test) -> bool {
        let Some((then, now)) = self.error.as_ref().zip(test.error.as_deref()) else { return true };
        // One test may hold the same assertion twice.
        let file = test.file.as_deref();
        let steps = lines_into_test(then, file, self.line).zip(lines_into_test(now, file, test.line));
        is_same_failure(then, now) && steps.is_none_or(|(then, now)| then == now)
    }
}

/// How far below its first line a test failed, which stays the same when the test moves.
fn lines_into_test(error: &TestError, file: Option<&str>, first_line: Option<u32>) -> Option<u32> {
    let in_file = frames(&error.stack).filter(|frame| tails(&frame.path).any(|path| Some(path) == file));
    let first_line = first_line?;
    // A frame above the test is that of a helper, and an outer one is the test's own call of it.
    in_file.filter_map(|frame| frame.position.0.checked_sub(first_line)).min()
}

fn newly_reached(earlier: &Run, today: &Run, old_failures: &BTreeSet<TestId>) -> Vec<ElementKey> {
    let ran = |run: &Run, test| -> Row {
        run.layers[Functions].matrix.parts(&run.tests, test).flat_map(Row::iter).collect()
    };
    let [(tests_then, functions_then), (tests, functions)] = [earlier, today]
        .map(|run| (KeyedTests::of(&run.tests), KeyedFunctions::of(&run.layers[Functions].elements)));
    let mut reached = BTreeSet::new();
    for test in today
        .test_ids()
        .filter(|&id| today.tests[id as usize].outcome == Outcome::Failed && !old_failures.contains(&id))
    {
        // All that a new test runs is new, which says nothing.
        let Some(then) = tests_then.find(&tests.keys[test as usize]) else { continue };
        let before: BTreeSet<_> = ran(earlier, then)
            .elements()
            .filter_map(|id| functions.find(&functions_then.keys[id as usize]))
            .collect();
        reached.extend(ran(today, test).elements().filter(|id| !before.contains(id)));
    }
    reached.into_iter().map(|id| functions.keys[id as usize].clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::Outcome::{Failed, Passed};
    use crate::testing::run_of;

    #[test]
    fn the_same_assertion_further_down_a_test_is_a_new_failure() {
        let failing_at = |test_line, failed_line| {
            let mut run = run_of(&[(Failed, &[1])]);
            let stack = format!("Error\n    at check (a.test.js:1:9)\n    at a.test.js:{failed_line}:3");
            let test = &mut run.tests[0];
            (test.file, test.line) = (Some("a.test.js".into()), Some(test_line));
            test.error = Some(TestError { stack, ..TestError::default() }.into());
            run
        };
        let baseline = Baseline::of_tests(&failing_at(10, 14).tests);
        assert_eq!(baseline.old_failures(&failing_at(30, 34)), [0].into());
        assert_eq!(baseline.old_failures(&failing_at(10, 12)), [].into());
    }

    #[test]
    fn the_same_title_in_another_file_is_another_test_and_reaches_new_code() {
        let suite = |second| {
            let mut run = run_of(&[(Failed, &[1, 0, 0]), (second, &[0, 1, u64::from(second == Failed)])]);
            for (test, file) in run.tests.iter_mut().zip(["a.test.js", "b.test.js"]) {
                (test.name, test.file) = ("adds".into(), Some(file.into()));
            }
            run
        };
        let baseline = Baseline::of_run(&suite(Passed), &suite(Failed));
        assert_eq!(baseline.old_failures(&suite(Failed)), [0].into());
        assert_eq!(
            baseline.newly_reached.unwrap().iter().map(|key| &key.names[0]).collect::<Vec<_>>(),
            ["f2"]
        );
    }
}
