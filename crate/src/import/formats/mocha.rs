//! Mocha's `json` report, and the old `json-cov` report, which has no errors.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use crate::import::error::ReadError;
use crate::import::json;
use crate::import::results::Results;
use crate::import::text::Text;
use crate::limits::Limit;
use crate::run::Outcome::{Failed, Passed, Skipped, Unknown};
use crate::run::{Test, TestError};

/// Limits the attempts on a log in which many objects start like a report.
const FALSE_STARTS: usize = 16;
/// A test may be in `tests`, `passes` and `failures`.
const LISTS_PER_TEST: u64 = 3;

#[derive(Deserialize)]
struct Report<'a> {
    #[serde(borrow, default)]
    tests: Vec<Entry<'a>>,
    #[serde(borrow, default)]
    pending: Vec<Entry<'a>>,
    #[serde(borrow)]
    passes: Vec<Entry<'a>>,
    #[serde(borrow)]
    failures: Vec<Entry<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    #[serde(borrow, default)]
    title: Cow<'a, str>,
    #[serde(borrow)]
    full_title: Cow<'a, str>,
    file: Option<String>,
    duration: Option<IgnoredAny>,
    current_retry: Option<f64>,
    err: Option<Map<String, Value>>,
}

/// The lists that a title is in.
#[derive(Clone, Copy, Default)]
struct Listed<'a> {
    in_tests: u32,
    has_passed: bool,
    is_pending: bool,
    failure: Option<&'a Entry<'a>>,
}

pub fn detect(text: Text<'_>) -> bool {
    next_report(text.content).is_some()
}

/// The text from where a report may begin. Tools such as jq may have reordered a whole file's keys.
fn next_report(log: &str) -> Option<&str> {
    let is_report = |object: &&str| {
        json::starts(object, &["{", "\"stats\"", ":", "{", "\"suites\""])
            || json::starts(object, &["{", "\"instrumentation\"", ":"])
    };
    let keys = ["\"failures\"", "\"passes\"", "\"tests\"", "\"pending\"", "\"stats\""];
    let is_reordered =
        || keys.iter().any(|key| json::starts(log, &["{", key, ":"])) && log.contains("\"fullTitle\"");
    json::objects_in(log).find(is_report).or_else(|| is_reordered().then(|| log.trim_start()))
}

/// Adds every report in the text, and says how many there were.
pub fn read(text: Text<'_>, results: &mut Results) -> Result<usize, ReadError> {
    Limit::Tests.check(text.count("\"fullTitle\"") / LISTS_PER_TEST)?;
    let (mut found, mut rest, mut false_starts) = (0, text.content, 0);
    while let Some(start) = next_report(rest).filter(|_| false_starts < FALSE_STARTS) {
        let mut reports = serde_json::Deserializer::from_str(start).into_iter::<Report<'_>>();
        match reports.next() {
            Some(Ok(report)) => report.add_to(results).map(|()| found += 1)?,
            Some(Err(error)) if error.is_eof() || is_real(start) => return Err(error.into()),
            _ => false_starts += 1,
        }
        rest = &start[reports.byte_offset().max(1)..];
    }
    Ok(found)
}

/// Whether what failed to parse is a damaged report, rather than a line of the log that resembles one.
fn is_real(start: &str) -> bool {
    let until_next = next_report(&start[1..]).map_or(start, |next| &start[..start.len() - next.len()]);
    // The events of a json-stream report have titles too.
    until_next.split("[\"start\",").next().is_some_and(|own| own.contains("\"fullTitle\""))
}

impl Report<'_> {
    /// Entries have no status, so the outcome depends on whether `passes` or `failures` has the title.
    fn add_to(&self, results: &mut Results) -> Result<(), Limit> {
        let mut titles: FxHashMap<&str, Listed<'_>> = FxHashMap::default();
        titles.reserve(self.tests.len());
        self.tests.iter().for_each(|entry| titles.entry(&entry.full_title).or_default().in_tests += 1);
        let mut unlisted = Vec::new();
        for (entries, outcome) in [(&self.passes, Passed), (&self.failures, Failed), (&self.pending, Skipped)]
        {
            for entry in entries {
                let listed = titles.entry(&entry.full_title).or_default();
                listed.has_passed |= outcome == Passed;
                listed.is_pending |= outcome == Skipped;
                listed.failure = listed.failure.or((outcome == Failed).then_some(entry));
                unlisted.extend((listed.in_tests == 0).then_some(entry));
            }
        }

        for entry in self.tests.iter().chain(unlisted) {
            let (title, own_error) = (&*entry.full_title, entry.error());
            let Listed { in_tests, has_passed, is_pending, failure } = titles[title];
            let outcome = match (has_passed, failure) {
                (false, None) => Skipped,
                _ if is_pending && in_tests > 1 && entry.duration.is_none() && own_error.is_none() => Skipped,
                (true, None) => Passed,
                (false, Some(_)) => Failed,
                (true, Some(_)) if entry.err.is_none() => Unknown,
                // A test that calls `done()` twice passes and then fails.
                (true, Some(_)) if own_error.is_some() || in_tests == 1 => Failed,
                (true, Some(_)) => Passed,
            };
            let test = Test {
                file: entry.file.clone(),
                error: own_error.or_else(|| failure?.error()).filter(|_| outcome == Failed),
                flaky: outcome == Passed && entry.current_retry > Some(0.0),
                ..Test::new(title, outcome)
            };
            results.push(test, &entry.title)?;
        }
        Ok(())
    }
}

impl Entry<'_> {
    fn error(&self) -> Option<Box<TestError>> {
        let err = self.err.as_ref().filter(|err| !err.is_empty())?;
        let field = |name| err.get(name).and_then(Value::as_str).unwrap_or_default().to_owned();
        Some(Box::new(TestError { message: field("message"), stack: field("stack"), ..TestError::default() }))
    }
}
