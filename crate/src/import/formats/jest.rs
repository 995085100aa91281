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
    report_in(text).is_some()
}

/// The text from the report's start: npm's banner and the tests' output may come first.
fn report_in(text: Text<'_>) -> Option<&str> {
    // Spares large files of other formats the search.
    if text.head().starts_with("{\"/")
        || text.head().starts_with('<')
        || json::starts(text.content, &["{", "\"stats\""])
    {
        return None;
    }
    let first_keys = ["\"numFailedTestSuites\"", "\"numTotalTestSuites\""];
    let is_report = |object: &&str| first_keys.iter().any(|key| json::starts(object, &["{", key, ":"]));
    let is_reordered = || text.head().starts_with('{') && text.has("\"assertionResults\"");
    json::objects_in(text.content).find(is_report).or_else(|| is_reordered().then_some(text.content))
}

pub fn read(text: Text<'_>) -> Result<Results, ReadError> {
    Limit::Tests.check(text.count("\"status\"") / 2)?;
    let start = report_in(text).unwrap_or_default();
    let report = Report::deserialize(&mut serde_json::Deserializer::from_str(start))?;
    let coverage = report.coverage_map.map(|Object(samples)| samples);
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
    Ok(results)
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
