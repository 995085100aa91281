//! Most failures are regressions, so changed lines are likelier. It is a weight, never a filter, since a new test
//! can expose an old bug.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::factor::{Factor, Finding, ln};
use crate::case::{ChangedLines, Span};
use crate::evidence::candidates::Candidate;
use crate::evidence::facts::Facts;
use crate::run::Test;
use crate::wording::counted;

/// What is left of the change's weight when every failing test is new or changed. The corpus has no changed
/// tests, so this is a judgement and not a fit.
const WITH_NEW_TESTS: f64 = 0.5;

pub fn measure<'a>(facts: &'a Facts<'a>) -> Vec<Factor<'a>> {
    if facts.analysis.case().change.is_none() || facts.change_is_ruled_out() {
        return Vec::new();
    }
    let hunks: Vec<_> = facts.candidates().iter().map(|candidate| facts.hunk_at(candidate)).collect();
    let changed = || facts.candidates().iter().zip(&hunks).filter_map(|(it, hunk)| Some((it, (*hunk)?)));
    let functions: FxHashSet<_> = changed().filter_map(|(candidate, _)| candidate.function).collect();
    // A changed line stands out more when the failing tests run few of them.
    let rarity = ln(hunks.len() as f64 / changed().count().max(1) as f64);
    let hunks_run = changed().map(|(candidate, hunk)| (candidate.path, hunk.line)).unique().count();
    let trust = if facts.sample().all(|test| is_changed(test, facts)) { WITH_NEW_TESTS } else { 1.0 };

    let words = move |&(it, hunk): &(&Candidate<'_>, &ChangedLines), subject: &str| match hunk.added {
        0 => format!("you removed code next to {subject}{}.", facts.since()).into(),
        _ => Finding {
            text: format!("you changed {subject}{}.", facts.since()),
            mark: new_part(it, hunk, facts),
        },
    };
    let with_hunks = facts.candidates().iter().zip(&hunks).map(|(it, hunk)| Some((it, (*hunk)?)));
    // Top-level code has no function around it, and stands for itself.
    let in_function = facts.candidates().iter().zip(&hunks).map(|(it, hunk)| {
        (hunk.is_some() || it.function.is_some_and(|id| functions.contains(&id))).then_some(())
    });
    vec![
        Factor::new(("changed", "Changed"), with_hunks, |_| trust * (1.0 + rarity), words),
        Factor::new(
            ("few-changes", "Little else changed"),
            hunks.clone(),
            |_| trust / hunks_run as f64,
            move |_, _| format!("the failing tests reach {}.", counted(hunks_run, "changed place")),
        )
        .unspoken(),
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
            |_, subject| format!("your change touches {subject} or its function."),
        )
        .unspoken(),
    ]
}

/// What differs from the line that a candidate's first line replaced, in whole words, unless most of it does.
fn new_part(candidate: &Candidate<'_>, hunk: &ChangedLines, facts: &Facts<'_>) -> Option<Span> {
    let (line, _) = candidate.start.filter(|_| hunk.added as usize == hunk.removed.len())?;
    let before = hunk.removed.get(line.checked_sub(hunk.line)? as usize)?.trim().encode_utf16().collect_vec();
    let now = facts.code.lines(candidate.path, line, line).concat().trim().encode_utf16().collect_vec();
    let start = now.iter().zip(&before).take_while(|(a, b)| a == b).count();
    let end = now[start..].iter().rev().zip(before[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let is_word = |unit: &&u16| char::from_u32((**unit).into()).is_some_and(char::is_alphanumeric);
    let (start, end) = (
        start - now[..start].iter().rev().take_while(is_word).count(),
        now.len() - end + now[now.len() - end..].iter().take_while(is_word).count(),
    );
    // Where something was only taken out, the mark goes on what stood before it.
    let start = if start == end { start.checked_sub(1)? } else { start };
    let (_, indent) = facts.code.start_of(candidate.path, line);
    let span =
        Span { end_column: indent + end as i32, ..Span::at(candidate.path, (line, indent + start as i32)) };
    (now != before && (end - start) * 2 <= now.len()).then_some(span)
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
fn is_changed(test: &Test, facts: &Facts<'_>) -> bool {
    let Some(file) = test.file.as_ref().and_then(|path| facts.changed_file(path)) else {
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
