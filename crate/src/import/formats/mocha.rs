//! Mocha's `json` report, and the old `json-cov` report, which has no errors.

use std::borrow::Cow;

use memchr::memmem;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::{Format, Text, json, malformed};
use crate::import::error::ReadError;
use crate::import::partial::Piece;
use crate::import::results::Results;
use crate::limits::Limit;
use crate::run::{Outcome, Test, TestError};

pub const FORMAT: Format =
    Format { name: "Mocha results", detect: |text| next_report(text.content).is_some(), read };

/// Bounds the work on a log that is full of look-alikes.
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

/// The text from where a report may begin: tests print to the same stream, braces and all.
fn next_report(content: &str) -> Option<&str> {
    let starts = |rest: &str, tokens: &[&str]| json::after(rest, tokens).is_some();
    let is_reordered =
        ["\"failures\"", "\"passes\"", "\"tests\"", "\"pending\"", "\"stats\""].iter().any(|key| {
            starts(content, &["{", key, ":"]) && !starts(content, &["{", key, ":", "{", "\"suites\""])
        });
    let mut braces = memchr::memchr_iter(b'{', content.as_bytes()).map(|at| &content[at..]);
    let as_written = braces.find(|rest| {
        starts(rest, &["{", "\"stats\"", ":", "{", "\"suites\""])
            || starts(rest, &["{", "\"instrumentation\"", ":"])
    });
    as_written.or_else(|| (is_reordered && content.contains("\"fullTitle\"")).then(|| content.trim_start()))
}

/// A script that runs Mocha several times leaves several reports in one file.
fn read(text: Text<'_>) -> Result<Piece, ReadError> {
    let entries = memmem::find_iter(text.content.as_bytes(), "\"fullTitle\"").count() as u64;
    Limit::Tests.check(entries / LISTS_PER_TEST)?;
    let (mut results, mut failure, mut false_starts) = (None, malformed("it holds no report"), 0);
    let mut rest = text.content;
    while let Some(start) = next_report(rest).filter(|_| false_starts < FALSE_STARTS) {
        let mut reports = serde_json::Deserializer::from_str(start).into_iter::<Report<'_>>();
        rest = &start[1..];
        match reports.next() {
            Some(Ok(report)) => {
                report.add_to(results.get_or_insert_default())?;
                rest = &start[reports.byte_offset()..];
            }
            Some(Err(error)) if error.is_eof() || is_real(start) => return Err(error.into()),
            Some(Err(error)) => (failure, false_starts) = (error.into(), false_starts + 1),
            None => break,
        }
    }
    results.map(Piece::Results).ok_or(failure)
}

/// Whether what failed to parse is a damaged report, rather than a line of the log that resembles one.
fn is_real(start: &str) -> bool {
    let until_next = next_report(&start[1..]).map_or(start, |next| &start[..start.len() - next.len()]);
    until_next.contains("\"fullTitle\"")
}

impl Report<'_> {
    /// Entries have no status: it follows from the lists that their title is in.
    fn add_to(&self, results: &mut Results) -> Result<(), Limit> {
        let mut titles: FxHashMap<&str, Listed<'_>> = FxHashMap::default();
        titles.reserve(self.tests.len());
        self.tests.iter().for_each(|entry| titles.entry(&entry.full_title).or_default().in_tests += 1);
        let mut unlisted = Vec::new();
        let lists = [
            (&self.passes, Outcome::Passed),
            (&self.failures, Outcome::Failed),
            (&self.pending, Outcome::Skipped),
        ];
        for (entries, outcome) in lists {
            for entry in entries {
                let listed = titles.entry(&entry.full_title).or_default();
                listed.has_passed |= outcome == Outcome::Passed;
                listed.is_pending |= outcome == Outcome::Skipped;
                listed.failure = listed.failure.or((outcome == Outcome::Failed).then_some(entry));
                unlisted.extend((listed.in_tests == 0).then_some(entry));
            }
        }

        for entry in self.tests.iter().chain(unlisted) {
            let (title, own_error) = (&*entry.full_title, entry.error());
            let Listed { in_tests, has_passed, is_pending, failure } = titles[title];
            let outcome = match (has_passed, failure) {
                (false, None) => Outcome::Skipped,
                _ if is_pending && in_tests > 1 && entry.duration.is_none() && own_error.is_none() => {
                    Outcome::Skipped
                }
                (true, None) => Outcome::Passed,
                (false, Some(_)) => Outcome::Failed,
                (true, Some(_)) if entry.err.is_none() => Outcome::Unknown,
                // A test that calls `done()` twice passes and then fails.
                (true, Some(_)) if own_error.is_some() || in_tests == 1 => Outcome::Failed,
                (true, Some(_)) => Outcome::Passed,
            };
            let has_failed = outcome == Outcome::Failed;
            let test = Test {
                file: entry.file.clone(),
                error: own_error.or_else(|| failure?.error()).filter(|_| has_failed),
                flaky: outcome == Outcome::Passed && entry.current_retry > Some(0.0),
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
