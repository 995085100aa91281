//! Finds the tests that may have run out of time only because they were recorded.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::JournalError;
use super::events::Time;
use super::plan::PlannedTest;
use super::thread::{ChunkReader, Journals};

/// About the most that a probe costs on a slow machine.
const PROBE_COST: Time = 0.02;
/// Below this share of the time limit, recording is not what made the difference.
const LEAST_SHARE: f64 = 0.1;
/// Probes make no code slower than this many times.
const MOST_SLOWDOWN: f64 = 50.0;

/// How each runner says that time ran out, with the limit in milliseconds. AVA does not give it.
static TIMEOUT: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let with_limit = r"(?:time(?:d )?out (?:of|in|after)|did not complete within|took longer than) (\d+) ?ms";
    Regex::new(&format!("(?i){with_limit}|^Test timeout exceeded")).ok()
});

/// A test that only waited, or that was far too late in any case, was not slowed.
pub fn may_be_slowed(
    PlannedTest { test, own, .. }: &PlannedTest,
    journals: &Journals,
) -> Result<bool, JournalError> {
    let timeout = test.error.as_ref().and_then(|error| TIMEOUT.as_ref()?.captures(&error.message));
    let Some((timeout, &first)) = timeout.zip(own.first()).filter(|_| !test.secondary) else {
        return Ok(false);
    };
    let first = &journals.rows[first];
    let took = first.closed_at - first.opened_at;
    let milliseconds = timeout.get(1).and_then(|digits| digits.as_str().parse::<Time>().ok());
    let limit = milliseconds.filter(|&limit| limit > 0.0).map_or(took, |limit| limit * 1000.0);

    let mut overhead: Time = own.iter().map(|&row| journals.rows[row].instrumenting).sum();
    ChunkReader::default().each(journals, own, |_, chunk| {
        overhead += chunk.counts().map(|(_, count)| count as f64 * PROBE_COST).sum::<Time>();
    })?;
    Ok(overhead >= limit * LEAST_SHARE && took <= limit * MOST_SLOWDOWN + first.instrumenting)
}
