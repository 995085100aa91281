//! Finds the failures that only follow from others, and so are no evidence of their own.

use rustc_hash::FxHashSet;

use super::events::{ResultId, TestResult};
use super::thread::{JournalRow, Thread};
use crate::run::Outcome;

fn message(result: &TestResult) -> &str {
    result.error.as_ref().and_then(|error| error.message.as_deref()).unwrap_or_default()
}

/// node:test says "2 subtests failed" of a test whose own code did not fail.
fn only_subtests_failed(result: &TestResult) -> bool {
    let (count, rest) = message(result).split_once(' ').unwrap_or_default();
    count.parse::<u32>().is_ok() && matches!(rest, "subtest failed" | "subtests failed")
}

fn was_cancelled_by_parent(result: &TestResult) -> bool {
    message(result).starts_with("test did not finish before its parent")
}

pub fn failures(thread: &Thread, rows: &[JournalRow]) -> FxHashSet<ResultId> {
    let failed = thread.results.values().filter(|result| result.has_failed());
    let around_failures: FxHashSet<_> = failed.flat_map(|result| &result.scopes).collect();
    let parent_failed = |result: &TestResult| {
        let mut outer = result.scopes.iter().filter_map(|id| thread.results.get(id));
        outer.any(|outer| outer.has_failed() && !only_subtests_failed(outer))
    };
    let (mut secondary, mut around_earlier_failures) = (FxHashSet::default(), FxHashSet::default());
    let mut previous = None::<&TestResult>;
    for result in thread.results.values() {
        let follows = if result.hook {
            // Tear-down follows every test of its suite. Any other hook follows only the test just before it.
            let tears_down = thread.row(result.row).is_none_or(|row| rows[row].shared_with.is_none());
            result.scopes.last().filter(|_| !result.unfinished).is_some_and(|suite| match tears_down {
                true => around_earlier_failures.contains(suite),
                false => previous.is_some_and(|test| test.has_failed() && test.scopes.contains(suite)),
            })
        } else {
            around_failures.contains(&result.id) && only_subtests_failed(result)
                || was_cancelled_by_parent(result) && parent_failed(result)
        };
        if result.has_failed() && follows {
            secondary.insert(result.id);
        }
        if result.has_failed() && !result.hook {
            around_earlier_failures.extend(result.scopes.iter().copied());
        }
        if !result.hook && result.outcome.is_some_and(|outcome| outcome != Outcome::Skipped) {
            previous = Some(result);
        }
    }
    secondary
}
