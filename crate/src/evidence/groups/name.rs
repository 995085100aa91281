//! Names a group by what its tests have in common.

use itertools::Itertools;

use crate::evidence::words::telling_stems;
use crate::run::{Test, TestId};
use crate::wording::{clipped, grouped};

const LONGEST_ERROR: usize = 80;

/// No two are equal: those that would be are named after their first tests, then their files, then their numbers.
pub fn names_of(all: &[Test], groups: &[Vec<TestId>]) -> Vec<String> {
    let groups = groups.iter().map(|ids| ids.iter().map(|&id| &all[id as usize]).collect_vec()).collect_vec();
    let mut names = groups.iter().map(|tests| name_of(tests)).collect_vec();
    let in_file =
        |tests: &[&Test]| tests[0].file.as_ref().map(|file| format!(" in {file}")).unwrap_or_default();
    let ways: [&dyn Fn(usize) -> String; 3] = [
        &|group| by_first(&groups[group]),
        &|group| by_first(&groups[group]) + &in_file(&groups[group]),
        &|group| format!("{} ({})", by_first(&groups[group]), group + 1),
    ];
    for way in ways {
        let uses = names.iter().cloned().counts();
        for (group, name) in names.iter_mut().enumerate().filter(|(_, name)| uses[&**name] > 1) {
            *name = way(group);
        }
    }
    names
}

fn by_first(tests: &[&Test]) -> String {
    match tests.len() - 1 {
        0 => tests[0].name.clone(),
        others => format!("{} and {} more", tests[0].name, grouped(others as u64)),
    }
}

/// The words that all titles start with and the error that most tests share, or else the first title.
fn name_of(tests: &[&Test]) -> String {
    let [first, others @ ..] = tests else { return String::new() };
    let shared_words = |other: &&Test| {
        first.name.split_whitespace().zip(other.name.split_whitespace()).take_while(|(a, b)| a == b).count()
    };
    let Some(shared) = others.iter().map(shared_words).min() else { return first.name.clone() };
    let start = first.name.split_whitespace().take(shared).join(" ");
    let start = start.trim_end_matches([' ', '>', '›', ':', '-']);
    match (start, shared_error(tests)) {
        ("", None) => by_first(tests),
        ("", Some(error)) => error,
        (start, None) => format!("{start} …"),
        (start, Some(error)) => format!("{start}: {error}"),
    }
}

fn shared_error(tests: &[&Test]) -> Option<String> {
    let headlines =
        tests.iter().filter_map(|test| test.error.as_ref()?.message.trim().lines().next()).counts();
    let (headline, _) = headlines.into_iter().find(|&(_, count)| 2 * count > tests.len())?;
    // An assertion library's headline names only the matcher, as in `expect(received).toBe(expected)`.
    let says_what = !headline.contains("expect(") && telling_stems(headline).next().is_some();
    says_what.then(|| clipped(headline, LONGEST_ERROR))
}
