//! Charges tests with what other processes and workers ran for them.

use std::mem::take;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::events::Time;
use super::thread::{Journals, Message, RowId, ThreadId};
use crate::warning::WarningCode::{ConcurrentTests, UnrecordedTests};

/// Where a thread came from.
struct Origin {
    thread: ThreadId,
    ancestors: Vec<ThreadId>,
    /// The test or hook that started it.
    starter: Option<RowId>,
}

/// Returns the threads that matter, in the order in which they started.
///
/// A process that a test starts is part of that test, even if it runs tests of its own. One that stays, such as a
/// server, is part of whichever test was running when it answered. One that has nothing to do with any test, such
/// as a build script, is left out.
pub fn charge(journals: &mut Journals) -> Vec<ThreadId> {
    let origins = origins(journals);
    for Origin { thread, ancestors, starter } in &origins {
        // A helper inherits the variable by which node:test marks a test file, and so reports its own failure.
        let is_helper = journals.threads[*thread].rows.len() == 1 && !testers(journals, ancestors).is_empty();
        if starter.is_some() || is_helper {
            journals.threads[*thread].results.clear();
        }
    }
    let all_testers = testers(journals, &origins.iter().map(|origin| origin.thread).collect_vec());
    origins
        .iter()
        .filter(|origin| charge_one(journals, origin, &all_testers))
        .map(|origin| origin.thread)
        .collect()
}

fn origins(journals: &Journals) -> Vec<Origin> {
    let threads = &journals.threads;
    let by_name: FxHashMap<_, _> =
        threads.iter().enumerate().map(|(id, it)| (it.name.as_str(), id)).collect();
    let origin = |thread: ThreadId| {
        let (mut ancestors, mut named) = (Vec::new(), None);
        for ancestor in &threads[thread].ancestors {
            let (name, row) = ancestor.split_once('@').unwrap_or((ancestor, ""));
            let Some(&id) = by_name.get(name) else { continue };
            ancestors.push(id);
            // Among concurrent tests, only the parent can say which one started it.
            named = named.or(threads[id].row(row.parse().ok().filter(|&row| row > 0)));
        }
        let starter =
            named.or_else(|| running_at(journals, threads[thread].started_at, &ancestors).first().copied());
        Origin { thread, ancestors, starter }
    };
    let by_start = |&a: &ThreadId, &b: &ThreadId| threads[a].started_at.total_cmp(&threads[b].started_at);
    (0..threads.len()).sorted_by(by_start).map(origin).collect()
}

fn testers(journals: &Journals, threads: &[ThreadId]) -> Vec<ThreadId> {
    threads.iter().copied().filter(|&thread| !journals.threads[thread].results.is_empty()).collect()
}

/// The innermost test or hook that each of the threads was running.
fn running_at(journals: &Journals, time: Time, threads: &[ThreadId]) -> Vec<RowId> {
    let is_open =
        |&row: &RowId| (journals.rows[row].opened_at..=journals.rows[row].closed_at).contains(&time);
    threads
        .iter()
        .filter_map(|&thread| journals.threads[thread].rows.values().copied().rfind(is_open))
        .collect()
}

/// Returns whether the thread matters.
fn charge_one(journals: &mut Journals, origin: &Origin, all_testers: &[ThreadId]) -> bool {
    let thread = &mut journals.threads[origin.thread];
    let (idle, messages) = (thread.idle_row(), take(&mut thread.messages));
    let has_tests = !thread.results.is_empty() || thread.problems.iter().any(|it| it.0 == UnrecordedTests);
    if has_tests || thread.scripts.is_empty() {
        journals.rows[idle].chunks.extend(messages.into_iter().flat_map(|message| message.chunks));
        return true;
    }
    let above = testers(journals, &origin.ancestors);
    let mut has_served = false;
    for Message { at, to_client, chunks } in messages {
        let is_for_starter = origin.starter.is_some_and(|row| at <= journals.rows[row].closed_at);
        let candidates = if above.is_empty() && to_client { all_testers } else { &above };
        let askers = if is_for_starter { Vec::new() } else { running_at(journals, at, candidates) };
        has_served |= !askers.is_empty();
        for &row in if askers.is_empty() { std::slice::from_ref(&idle) } else { &askers } {
            journals.rows[row].chunks.extend(&chunks);
            if askers.len() > 1 {
                journals.threads[origin.thread]
                    .problems
                    .push((ConcurrentTests, journals.rows[row].name.clone()));
            }
        }
    }
    if let Some(starter) = origin.starter {
        for &row in journals.threads[origin.thread].rows.values() {
            let chunks = take(&mut journals.rows[row].chunks);
            journals.rows[starter].chunks.extend(chunks);
        }
        journals.rows[starter].instrumenting += journals.rows[idle].instrumenting;
    }
    origin.starter.is_some() || has_served
}
