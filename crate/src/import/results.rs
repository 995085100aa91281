//! What test runners report, in one form.

use serde::{Deserialize, Serialize};

use super::coverage::Samples;
use crate::limits::Limit;
use crate::run::{Outcome, Test, TestError};

/// The tests of one report, in the order in which they ran. They have no coverage yet.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// The outcome is unknown if tests of one title passed and failed, and the report does not say which.
    pub tests: Vec<Test>,
    /// For each test, what else its coverage may be named after: usually its title without its suites'.
    pub aliases: Vec<String>,
    /// The user writes a table, so it takes precedence over a runner's report.
    pub is_table: bool,
    /// The `coverageMap` of a Jest or Vitest report.
    pub coverage: Option<Samples>,
}

impl Results {
    pub fn push(&mut self, mut test: Test, short_title: &str) -> Result<(), Limit> {
        test.hook |= test.outcome == Outcome::Failed && is_mocha_hook(short_title);
        let blocked = test.hook.then(|| blocked_by(&test.name, short_title)).flatten();
        self.aliases.push(blocked.unwrap_or_else(|| short_title.into()));
        self.tests.push(test);
        Limit::Tests.check(self.tests.len() as u64)
    }

    /// For reports that list events: a Mocha test that calls `done()` twice passes, and then fails.
    pub fn push_event(&mut self, test: Test, short_title: &str) -> Result<(), Limit> {
        let is_repeat =
            test.error.as_ref().is_some_and(|it| it.message.starts_with("done() called multiple"));
        match is_repeat.then(|| self.tests.iter_mut().rfind(|earlier| earlier.name == test.name)).flatten() {
            Some(earlier) => *earlier = test,
            None => self.push(test, short_title)?,
        }
        Ok(())
    }

    /// The titles under which some test failed.
    pub fn failed_titles(&self) -> impl Iterator<Item = &str> {
        let failed =
            self.tests.iter().filter(|test| matches!(test.outcome, Outcome::Failed | Outcome::Unknown));
        failed.map(|test| test.name.as_str())
    }

    /// The tests that were not skipped.
    pub fn ran(&self) -> impl Iterator<Item = &Test> {
        self.tests.iter().filter(|test| test.outcome != Outcome::Skipped)
    }
}

/// The name of a test whose file gives it none.
pub fn numbered(id: usize) -> String {
    format!("test {}", id + 1)
}

/// An error from a runner that prints the message and the stack trace as one text.
pub fn error_in(text: &str) -> Option<Box<TestError>> {
    let text = text.trim();
    let message = text.split("\n    at ").next().unwrap_or_default().trim_end().into();
    (!text.is_empty()).then(|| Box::new(TestError { message, stack: text.into(), ..TestError::default() }))
}

fn is_mocha_hook(title: &str) -> bool {
    let kind = title.strip_prefix("\"before ").or_else(|| title.strip_prefix("\"after "));
    kind.is_some_and(|kind| kind.starts_with("each\" hook") || kind.starts_with("all\" hook"))
}

/// Mocha leaves out the test that `"before each" hook for "adds"` kept from running.
fn blocked_by(full_title: &str, hook_title: &str) -> Option<String> {
    let test = hook_title.strip_prefix("\"before ")?.split_once(" for \"")?.1.strip_suffix('"')?;
    Some(format!("{}{test}", full_title.strip_suffix(hook_title)?))
}
