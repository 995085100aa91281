//! Names a group by what its tests have in common.

use itertools::Itertools;

use crate::run::Test;
use crate::wording::{clipped, grouped};

const LONGEST_ERROR: usize = 80;

/// The words that all titles start with and the error that most tests share, or else the first title.
pub fn name_of(tests: &[&Test]) -> String {
    let [first, others @ ..] = tests else { return String::new() };
    let shared_words = |other: &&Test| {
        first.name.split_whitespace().zip(other.name.split_whitespace()).take_while(|(a, b)| a == b).count()
    };
    let Some(shared) = others.iter().map(shared_words).min() else { return first.name.clone() };
    let start = first.name.split_whitespace().take(shared).join(" ");
    let start = start.trim_end_matches([' ', '>', '›', ':', '-']);
    match (start, shared_error(tests)) {
        ("", None) => format!("{} and {} more", first.name, grouped(others.len() as u64)),
        ("", Some(error)) => error,
        (start, None) => format!("{start} …"),
        (start, Some(error)) => format!("{start}: {error}"),
    }
}

fn shared_error(tests: &[&Test]) -> Option<String> {
    let headlines =
        tests.iter().filter_map(|test| test.error.as_ref()?.message.trim().lines().next()).counts();
    let (headline, _) = headlines.into_iter().find(|&(_, count)| 2 * count > tests.len())?;
    Some(clipped(headline, LONGEST_ERROR))
}
