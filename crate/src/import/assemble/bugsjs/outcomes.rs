//! Matches covered tests with a report that comes from another execution of the suite.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::import::results::Results;
use crate::run::{Outcome, Test};
use crate::warning::{Warning, WarningCode};
use crate::wording::{counted, examples};

#[derive(Default)]
struct Namesakes<'a> {
    reported: Vec<&'a Test>,
    covered: Vec<usize>,
}

/// Gives each test its outcome and error, by title, and says what did not match.
#[inline(never)]
pub fn assign(tests: &mut [Test], results: &Results) -> Vec<Warning> {
    let mut by_title: FxHashMap<&str, Namesakes<'_>> = FxHashMap::default();
    by_title.reserve(results.tests.len());
    for result in &results.tests {
        by_title.entry(&result.name).or_default().reported.push(result);
    }
    for (id, test) in tests.iter().enumerate() {
        if let Some(namesakes) = by_title.get_mut(test.name.as_str()) {
            namesakes.covered.push(id);
        }
    }

    let mut ambiguous = vec![false; tests.len()];
    for Namesakes { reported, covered } in by_title.values() {
        let mut ran = reported.iter().filter(|result| result.outcome != Outcome::Skipped);
        let first = ran.clone().next();
        let agree = ran.clone().map(|result| result.outcome).all_equal();
        for (nth, &id) in covered.iter().enumerate() {
            let result = match (agree, reported.len() == covered.len()) {
                (true, _) => ran.next().or(first),
                (false, true) => reported.get(nth),
                (false, false) => None,
            };
            if let Some(&result) = result {
                (tests[id].outcome, tests[id].error) = (result.outcome, result.error.clone());
                tests[id].file.clone_from(&result.file);
            }
            ambiguous[id] = tests[id].outcome == Outcome::Unknown && first.is_some();
        }
    }

    let unknown = |is_ambiguous| {
        let tests = tests.iter().zip(&ambiguous).filter(|(test, _)| test.outcome == Outcome::Unknown);
        tests
            .filter(|(_, ambiguous)| **ambiguous == is_ambiguous)
            .map(|(test, _)| test.name.as_str())
            .collect_vec()
    };
    let uncovered = results.failed_titles().filter(|title| by_title[title].covered.is_empty()).collect();
    [
        (
            WarningCode::FailingWithoutCoverage,
            uncovered,
            "The results list",
            "failing test",
            "with no coverage",
        ),
        (
            WarningCode::AmbiguousOutcome,
            unknown(true),
            "Set aside",
            "test",
            "whose title both passed and failed",
        ),
        (WarningCode::MissingOutcome, unknown(false), "Set aside", "test", "with coverage but no result"),
    ]
    .into_iter()
    .filter(|(_, titles, ..)| !titles.is_empty())
    .map(|(code, titles, before, noun, after)| {
        Warning::new(code, format!("{before} {} {after}: {}.", counted(titles.len(), noun), examples(titles)))
    })
    .collect()
}
