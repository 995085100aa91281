//! The JSON report of Jest, which Vitest writes too.

use serde::Deserialize;

use super::istanbul::Object;
use crate::import::coverage::Samples;
use crate::import::error::{ReadError, malformed};
use crate::import::json;
use crate::import::results::{Results, error_in};
use crate::import::text::Text;
use crate::limits::Limit;
use crate::run::{Outcome, Test};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    test_results: Vec<TestFile>,
    coverage_map: Option<Object<Samples>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TestFile {
    /// The aliases are what Jest hands to custom reporters, which often save it as it is.
    #[serde(alias = "testFilePath")]
    name: Option<String>,
    #[serde(alias = "testResults")]
    assertion_results: Vec<Assertion>,
    status: Option<String>,
    #[serde(alias = "failureMessage")]
    message: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Assertion {
    #[serde(default)]
    ancestor_titles: Vec<String>,
    #[serde(default)]
    title: String,
    full_name: Option<String>,
    status: String,
    failure_messages: Option<Vec<String>>,
    invocations: Option<u32>,
}

pub fn detect(text: Text<'_>) -> bool {
    // XML may quote a report. A file that starts with `{"/` is coverage, and may be too large to search quickly.
    !text.head().starts_with('<') && !text.head().starts_with("{\"/") && first_report(text).is_some()
}

/// Tools such as jq may have reordered a whole file's keys.
fn first_report(text: Text<'_>) -> Option<&str> {
    let is_reordered = || {
        json::starts(text.content, &["{", "\""])
            && !json::starts(text.content, &["{", "\"stats\""])
            && text.has("\"assertionResults\"")
    };
    next_report(text.content).or_else(|| is_reordered().then_some(text.content))
}

/// The text from a report's start: npm's banner and the tests' output may come first.
fn next_report(log: &str) -> Option<&str> {
    memchr::memmem::find_iter(log.as_bytes(), "TestSuites\"").find_map(|at| {
        let before = log[..at].strip_suffix("\"numFailed").or(log[..at].strip_suffix("\"numTotal"))?;
        Some(&log[before.trim_end().strip_suffix('{')?.len()..])
    })
}

/// Adds every report in the text, and says how many there were.
pub fn read(text: Text<'_>, results: &mut Results) -> Result<usize, ReadError> {
    let (mut next, mut found) = (first_report(text), 0);
    Limit::Tests.check(next.map_or(0, |_| text.count("\"status\"") / 2))?;
    while let Some(start) = next {
        let mut reports = serde_json::Deserializer::from_str(start).into_iter::<Report>();
        if let Some(report) = reports.next().transpose()? {
            add(report, results)?;
        }
        (next, found) = (next_report(&start[reports.byte_offset().max(1)..]), found + 1);
    }
    Ok(found)
}

fn add(report: Report, results: &mut Results) -> Result<(), ReadError> {
    results.coverage = results.coverage.take().or(report.coverage_map.map(|Object(samples)| samples));
    for file in report.test_results {
        let first = results.tests.len();
        for assertion in &file.assertion_results {
            results.push(Test { file: file.name.clone(), ..assertion.test()? }, &assertion.title)?;
        }
        // The file did not load, or a hook failed outside every test.
        let is_explained = results.tests[first..].iter().any(|test| test.outcome == Outcome::Failed);
        if file.status.as_deref() == Some("failed") && !is_explained {
            let error = file.message.as_deref().and_then(error_in);
            let test = Test::new(file.name.clone().unwrap_or_default(), Outcome::Failed);
            results.push(Test { hook: true, error, file: file.name, ..test }, "")?;
        }
    }
    Ok(())
}

impl Assertion {
    fn test(&self) -> Result<Test, ReadError> {
        let outcome = match &*self.status {
            "passed" => Outcome::Passed,
            "failed" => Outcome::Failed,
            "pending" | "skipped" | "todo" | "disabled" | "focused" => Outcome::Skipped,
            other => return Err(malformed(format!("\"{other}\" is not a test's status"))),
        };
        let joined = || [&self.ancestor_titles.join(" "), &*self.title].join(" ");
        let messages = self.failure_messages.as_deref().unwrap_or_default();
        // Jest counts the attempts; Vitest keeps the errors of those that failed.
        let was_retried = self.invocations > Some(1) || !messages.is_empty();
        Ok(Test {
            error: error_in(&messages.join("\n")).filter(|_| outcome == Outcome::Failed),
            flaky: outcome == Outcome::Passed && was_retried,
            ..Test::new(self.full_name.clone().unwrap_or_else(joined).trim(), outcome)
        })
    }
}
