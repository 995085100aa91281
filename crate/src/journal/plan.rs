//! Works out which tests there are, which rows make up each, and which rows are shared.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::events::{ResultId, TestResult};
use super::thread::{Journals, RowId, ThreadId};
use super::{JournalSettings, failures, secondary};
use crate::run::{Outcome, Test};
use crate::source::paths::{is_absolute, normalised};

pub struct PlannedTest {
    /// It lacks what only its coverage can tell.
    pub test: Test,
    pub thread: ThreadId,
    pub result: ResultId,
    /// The file that the runner loaded to find it.
    pub entry: Option<String>,
    pub unfinished: bool,
    pub unhandled: bool,
    pub own: Vec<RowId>,
    pub shared: Vec<RowId>,
}

/// In order of their files, so that a run does not depend on which worker was first.
pub fn tests(journals: &Journals, threads: &[ThreadId], settings: &JournalSettings) -> Vec<PlannedTest> {
    let results = threads.iter().flat_map(|&thread| journals.threads[thread].results.values());
    let harmless =
        results.filter(|it| !it.has_failed()).flat_map(|it| &it.hidden).map(|it| &*it.message).collect();
    let by_thread = threads.iter().map(|&thread| tests_of(journals, thread, &harmless, settings));
    let mut tests = by_thread.flatten().collect_vec();
    remove_retried_files(&mut tests);
    tests.retain(|test| settings.command_failed || !test.unhandled);
    tests.sort_by(|a, b| a.test.file.cmp(&b.test.file));
    tests
}

fn tests_of(
    journals: &Journals,
    id: ThreadId,
    harmless: &FxHashSet<&str>,
    settings: &JournalSettings,
) -> Vec<PlannedTest> {
    let (thread, rows) = (&journals.threads[id], &journals.rows);
    let (mut set_up, mut within) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
    for &row in thread.rows.values().filter(|&&row| !rows[row].chunks.is_empty()) {
        set_up.entry(rows[row].shared_with).or_default().push(row);
    }
    for result in thread.results.values() {
        result
            .scopes
            .iter()
            .for_each(|scope| within.entry(scope).or_default().extend(thread.row(result.row)));
    }
    let secondary = secondary::failures(thread, rows);
    let mut paths = FxHashMap::<String, String>::default();
    let mut in_project = |file: &Option<String>| {
        let file = file.as_ref().filter(|file| !file.is_empty())?;
        Some(paths.entry(file.clone()).or_insert_with(|| relative(&settings.root, file)).clone())
    };

    let plan = |result: &TestResult| {
        let outcome = result.outcome?;
        let (mut own, mut shared) = (Vec::new(), Vec::new());
        if outcome != Outcome::Skipped {
            // A test with subtests fails with them, so it has their coverage too.
            let inner = within.get(&result.id).into_iter().flatten().copied();
            own.extend(thread.row(result.row).into_iter().chain(inner).unique());
            let around = result.scopes.iter().filter_map(|&scope| set_up.get(&Some(scope))).flatten();
            shared.extend(around.filter(|row| !own.contains(row)).unique());
        }
        let test = Test {
            file: in_project(&result.file),
            line: result.line,
            error: failures::error_of(result, settings).map(Box::new),
            hidden_errors: failures::hidden_errors(result, harmless, settings),
            flaky: result.flaky,
            hook: result.hook,
            secondary: secondary.contains(&result.id),
            ..Test::new(&result.name, outcome)
        };
        let (entry, unfinished, unhandled) = (in_project(&result.entry), result.unfinished, result.unhandled);
        Some(PlannedTest { test, thread: id, result: result.id, entry, unfinished, unhandled, own, shared })
    };
    thread.results.values().filter_map(plan).collect()
}

/// When a worker dies, Jest gives its file to a new one. Only the last attempt counts.
fn remove_retried_files(tests: &mut Vec<PlannedTest>) {
    let last_thread: FxHashMap<_, _> = tests.iter().map(|test| (&test.entry, test.thread)).collect();
    let died =
        tests.iter().filter(|it| it.unfinished && it.entry.is_some() && last_thread[&it.entry] != it.thread);
    let retried: FxHashSet<_> = died.map(|test| (test.thread, test.entry.clone())).collect();
    tests.retain(|test| retried.is_empty() || !retried.contains(&(test.thread, test.entry.clone())));
}

/// The way from `/shop/app` to `/shop/lib/a.js` is `../lib/a.js`. There is none to another drive.
fn relative(folder: &str, file: &str) -> String {
    let (folder, file) = (normalised(folder), normalised(file));
    let (from, to) = (folder.trim_end_matches('/').split('/'), file.split('/'));
    let common = from.clone().zip(to.clone()).take_while(|(a, b)| a == b).count();
    if common == 0 || !is_absolute(&file) {
        return file.clone();
    }
    from.skip(common).map(|_| "..").chain(to.skip(common)).join("/")
}
