//! Most failures are regressions, so changed lines are likelier. It is a weight, never a filter, since a new test
//! can expose an old bug.

use rustc_hash::{FxHashMap, FxHashSet};

use super::factor::{Factor, ln};
use crate::case::{Change, ChangedLines};
use crate::evidence::candidates::{Candidate, CandidateKind};
use crate::evidence::facts::Facts;
use crate::run::LayerKind::Functions;
use crate::run::Test;

/// What is left of the change's weight when every failing test is new or changed. The corpus has no changed
/// tests, so this is a judgement and not a fit.
const WITH_NEW_TESTS: f64 = 0.5;

pub fn measure<'a>(facts: &'a Facts<'a>) -> Vec<Factor<'a>> {
    let Some(change) = facts.analysis.case().change.as_ref().filter(|_| !facts.change_is_blameless()) else {
        return Vec::new();
    };
    let files: FxHashMap<_, _> = change.files.iter().map(|file| (file.path.as_str(), file)).collect();
    let hunk_at = |candidate: &Candidate<'_>| -> Option<&'a ChangedLines> {
        let whole = candidate.function.filter(|_| candidate.kind == CandidateKind::Function);
        let end =
            whole.and_then(|id| facts.code.element(Functions, id).end_line).unwrap_or(candidate.last_line);
        files.get(candidate.path)?.hunk_within(candidate.start?.0..=end)
    };
    let hunks: Vec<_> = facts.candidates().iter().map(hunk_at).collect();
    let changed =
        || facts.candidates().iter().zip(&hunks).filter(|(_, hunk)| hunk.is_some()).map(|(it, _)| it);
    let functions: FxHashSet<_> = changed().filter_map(|candidate| candidate.function).collect();
    // A changed line stands out more when the failing tests run few of them.
    let rarity = ln(hunks.len() as f64 / changed().count().max(1) as f64);
    let trust = if facts.sample().all(|test| is_changed(test, change, facts)) { WITH_NEW_TESTS } else { 1.0 };

    let since = change.since.as_ref().map(|since| format!(" since {since}")).unwrap_or_default();
    let words = move |hunk: &&ChangedLines, subject: &str| match (hunk.added, hunk.removed.len()) {
        (0, _) => format!("you removed code next to {subject}{since}."),
        _ => format!("you changed {subject}{since}."),
    };
    let in_function = facts.candidates().iter().map(|it| it.function.filter(|id| functions.contains(id)));
    vec![
        Factor::new(("changed", "Changed"), hunks.clone(), |_| trust * (1.0 + rarity), words),
        Factor::new(
            ("long-change", "Among many changed lines"),
            hunks.iter().map(|hunk| Some((*hunk)?.added).filter(|&added| added > 1)),
            |&added| trust * ln(added),
            |added, subject| format!("{subject} is one of {added} changed lines in a row."),
        )
        .unspoken(),
        Factor::new(
            ("shortened", "Code was removed"),
            facts
                .candidates()
                .iter()
                .zip(&hunks)
                .map(|(it, hunk)| hunk.filter(|hunk| shortens(hunk, it.path, facts))),
            |_| trust,
            |_, _| "the change removed more here than it added.".to_owned(),
        )
        .unspoken(),
        Factor::new(
            ("changed-function", "Function changed"),
            in_function,
            |_| trust,
            |_, _| "you changed other lines of this function.".to_owned(),
        ),
    ]
}

/// Whether a short hunk has less text than it replaced, spaces aside.
fn shortens(hunk: &ChangedLines, path: &str, facts: &Facts<'_>) -> bool {
    const MOST_LINES: usize = 50;
    let length = |line: &str| line.split_whitespace().map(str::len).sum::<usize>();
    let now = || facts.code.lines(path, hunk.line, hunk.line.saturating_add(hunk.added).saturating_sub(1));
    let is_known = || hunk.added as usize <= MOST_LINES && now().len() == hunk.added as usize;
    let before = hunk.removed.iter().take(MOST_LINES).map(|line| length(line)).sum::<usize>();
    is_known() && now().into_iter().map(length).sum::<usize>() < before
}

/// Whether the change touches a test: between its first line and that of the next test in its file.
fn is_changed(test: &Test, change: &Change, facts: &Facts<'_>) -> bool {
    let Some(file) = change.files.iter().find(|file| Some(&file.path) == test.file.as_ref()) else {
        return false;
    };
    let Some(first) = test.line else { return true };
    let later = facts
        .analysis
        .run()
        .tests
        .iter()
        .filter(|other| other.file == test.file)
        .filter_map(|other| other.line);
    let next = later.filter(|&line| line > first).min().unwrap_or(u32::MAX);
    file.hunk_within(first..=next - 1).is_some()
}
