//! Mocha's `json` report, and the old `json-cov` report, which has no errors.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Format, Text, json};
use crate::import::error::ReadError;
use crate::import::partial::Piece;
use crate::import::results::Results;
use crate::run::{Outcome, Test, TestError};

pub const FORMAT: Format =
    Format { name: "Mocha results", detect: |text| report_starts(text.content).next().is_some(), read };

/// Bounds the work on a log that is full of look-alikes.
const STARTS_TRIED: usize = 16;

#[derive(Deserialize)]
struct Report<'a> {
    #[serde(borrow, default)]
    tests: Vec<Entry<'a>>,
    #[serde(borrow)]
    passes: Vec<Entry<'a>>,
    #[serde(borrow)]
    failures: Vec<Entry<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    #[serde(borrow)]
    full_title: Cow<'a, str>,
    file: Option<String>,
    err: Option<Map<String, Value>>,
}

/// Places where a report may begin: tests print to the same stream, braces and all.
fn report_starts(content: &str) -> impl Iterator<Item = &str> {
    memchr::memchr_iter(b'{', content.as_bytes()).map(|at| &content[at..]).filter(|rest| {
        json::after(rest, &["{", "\"stats\"", ":", "{", "\"suites\""]).is_some()
            || json::after(rest, &["{", "\"instrumentation\"", ":"]).is_some()
    })
}

fn read(text: Text<'_>) -> Result<Piece, ReadError> {
    let mut failure = ReadError::Malformed("it holds no report".into());
    for start in report_starts(text.content).take(STARTS_TRIED) {
        match Report::deserialize(&mut serde_json::Deserializer::from_str(start)) {
            Ok(report) => return Ok(Piece::Results(report.results())),
            Err(error) => failure = error.into(),
        }
    }
    Err(failure)
}

impl Report<'_> {
    /// Entries have no status: it follows from the lists that their title is in.
    fn results(&self) -> Results {
        let passed: FxHashSet<&str> = self.passes.iter().map(|entry| &*entry.full_title).collect();
        let failed: FxHashMap<&str, &Entry<'_>> =
            self.failures.iter().map(|entry| (&*entry.full_title, entry)).collect();
        let listed: FxHashSet<&str> = self.tests.iter().map(|entry| &*entry.full_title).collect();
        let unlisted =
            self.passes.iter().chain(&self.failures).filter(|entry| !listed.contains(&*entry.full_title));

        let tests = self.tests.iter().chain(unlisted).map(|entry| {
            let failure = failed.get(&*entry.full_title);
            let outcome = match (passed.contains(&*entry.full_title), failure, &entry.err) {
                (false, None, _) => Outcome::Skipped,
                (true, None, _) => Outcome::Passed,
                (false, Some(_), _) => Outcome::Failed,
                (true, Some(_), None) => Outcome::Unknown,
                (true, Some(_), Some(err)) if err.is_empty() => Outcome::Passed,
                (true, Some(_), Some(_)) => Outcome::Failed,
            };
            let error = entry.error().or_else(|| failure?.error()).filter(|_| outcome == Outcome::Failed);
            let hook =
                outcome == Outcome::Failed && !listed.is_empty() && !listed.contains(&*entry.full_title);
            Test { file: entry.file.clone(), error, hook, ..Test::new(&*entry.full_title, outcome) }
        });
        Results { tests: tests.collect() }
    }
}

impl Entry<'_> {
    fn error(&self) -> Option<Box<TestError>> {
        let err = self.err.as_ref().filter(|err| !err.is_empty())?;
        let field = |name| err.get(name).and_then(Value::as_str).unwrap_or_default().to_owned();
        Some(Box::new(TestError { message: field("message"), stack: field("stack") }))
    }
}
