//! The JSON report of Jest, which Vitest writes too.

use std::borrow::Cow;

use memchr::memmem;
use serde::Deserialize;

use super::istanbul::Document;
use super::{Format, Text, json, malformed};
use crate::import::error::ReadError;
use crate::import::partial::Piece;
use crate::import::results::{Results, error_in};
use crate::limits::Limit;
use crate::run::{Outcome, Test};

pub const FORMAT: Format =
    Format { name: "Jest or Vitest results", detect: |text| report_in(text).is_some(), read };

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report<'a> {
    #[serde(borrow)]
    test_results: Vec<TestFile<'a>>,
    coverage_map: Option<Document>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TestFile<'a> {
    /// The aliases are what Jest hands to custom reporters, which often save it as it is.
    #[serde(alias = "testFilePath")]
    name: Option<String>,
    #[serde(borrow, alias = "testResults")]
    assertion_results: Vec<Assertion<'a>>,
    status: Option<String>,
    #[serde(alias = "failureMessage")]
    message: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Assertion<'a> {
    #[serde(default)]
    ancestor_titles: Vec<String>,
    #[serde(borrow, default)]
    title: Cow<'a, str>,
    full_name: Option<String>,
    #[serde(borrow)]
    status: Cow<'a, str>,
    failure_messages: Option<Vec<String>>,
    invocations: Option<u32>,
}

/// The text from the report's start: npm's banner and the tests' output may come first.
fn report_in(text: Text<'_>) -> Option<&str> {
    let (content, head) = (text.content, text.head());
    let starts = |rest: &&str| {
        ["\"numFailedTestSuites\"", "\"numTotalTestSuites\""]
            .iter()
            .any(|key| json::after(rest, &["{", key, ":"]).is_some())
    };
    // Spares large files of other formats the search.
    if head.starts_with("{\"/") || head.starts_with('<') || json::after(head, &["{", "\"stats\""]).is_some() {
        return None;
    }
    let as_written = memchr::memchr_iter(b'{', content.as_bytes()).map(|at| &content[at..]).find(starts);
    let is_reordered = || head.starts_with('{') && text.has("\"assertionResults\"");
    as_written.or_else(|| is_reordered().then_some(content))
}

fn read(text: Text<'_>) -> Result<Piece, ReadError> {
    let start = report_in(text).unwrap_or_default();
    Limit::Tests.check(memmem::find_iter(start.as_bytes(), "\"status\"").count() as u64 / 2)?;
    let report = Report::deserialize(&mut serde_json::Deserializer::from_str(start))?;
    let coverage = report.coverage_map.map(|document| Box::new(document.0));
    let mut results = Results { coverage, ..Results::default() };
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
    Ok(Piece::Results(results))
}

impl Assertion<'_> {
    fn test(&self) -> Result<Test, ReadError> {
        let outcome = match &*self.status {
            "passed" => Outcome::Passed,
            "failed" => Outcome::Failed,
            "pending" | "skipped" | "todo" | "disabled" | "focused" => Outcome::Skipped,
            other => return Err(malformed(&format!("\"{other}\" is not a test's status"))),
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
