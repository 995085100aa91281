//! What an earlier run showed, and which of today's failures it had already.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::run::LayerKind::Functions;
use crate::run::{
    ElementKey, KeyedFunctions, KeyedTests, Outcome, Row, Run, Test, TestError, TestId, TestKey,
};

/// The parts of an error's message that differ between two runs of one failure.
static INCIDENTAL: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let (colour, path) = (r"\x1b\[[\d;]*m", r"(\w+:)?([\w.@~-]*[/\\]+[\w.@~-]+){2,}|[\w./\\-]+\.\w+(:\d+)+");
    let (time, id) = (r"\d+([-:.T]\d+){2,}Z?|[\d.]+ ?m?s\b", r"\d{4,}|\b[\da-f]{8,}\b");
    Regex::new(&[colour, path, time, id].join("|")).ok()
});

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
            let errors = failure.error.as_ref().zip(today.tests[id as usize].error.as_deref());
            errors.is_none_or(|(then, now)| is_same_cause(then, now)).then_some(id)
        });
        by_title.chain(by_key).collect()
    }
}

/// Whether two errors are of one kind and come from one assertion, as far as both tell.
fn is_same_cause(then: &TestError, now: &TestError) -> bool {
    // Reporters put different things around one message, such as the error's name.
    let alike = |a: &str, b: &str| {
        let (a, b) = (lasting_words(a), lasting_words(b));
        a.contains(&b) || b.contains(&a)
    };
    let agree = |part: fn(&TestError) -> &Option<String>| {
        part(then).as_deref().zip(part(now).as_deref()).map(|(a, b)| lasting_words(a) == lasting_words(b))
    };
    let same_assertion = match agree(|error| &error.assertion) {
        Some(same_code) => same_code && agree(|error| &error.expected) != Some(false),
        None => alike(&then.message, &now.message),
    };
    same_assertion && agree(|error| &error.name) != Some(false)
}

/// A text's words and numbers, each between spaces.
fn lasting_words(text: &str) -> String {
    let text = INCIDENTAL.as_ref().map_or(text.into(), |pattern| pattern.replace_all(text, " "));
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".into(), |joined, word| joined + word + " ")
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

    fn error(name: &str, message: &str, assertion: Option<&str>) -> TestError {
        TestError {
            name: Some(name.into()),
            message: message.into(),
            assertion: assertion.map(Into::into),
            ..TestError::default()
        }
    }

    #[test]
    fn paths_times_and_reporters_make_no_difference() {
        for (then, now) in [
            ("ENOENT: open '/tmp/a-x1Y/data.json'", r"ENOENT: open 'C:\Temp\b-9k\data.json'"),
            ("took 212ms at 2026-01-02T10:11:12.131Z", "took 87ms at 2026-03-04T08:09:10.000Z"),
            ("bad token at src/a.js:10:3 on port 40123", "bad token at src/a.js:14:3 on port 51000"),
            ("Error: \u{1b}[31mexpected 5 to equal 6\u{1b}[39m", "expected 5 to equal 6"),
        ] {
            assert!(is_same_cause(&error("Error", then, None), &error("Error", now, None)), "{then}");
        }
    }

    #[test]
    fn another_assertion_or_kind_of_error_is_another_cause() {
        let then = error("AssertionError", "5 == 6", Some("equal(area(2, 3), 6)"));
        assert!(is_same_cause(&then, &error("AssertionError", "4 == 6", Some("equal(area(2,3), 6);"))));
        assert!(!is_same_cause(&then, &error("AssertionError", "5 == 6", Some("equal(half(12), 6)"))));
        assert!(!is_same_cause(&then, &error("TypeError", "5 == 6", Some("equal(area(2, 3), 6)"))));
        assert!(!is_same_cause(&then, &error("AssertionError", "5 == 60", None)));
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
