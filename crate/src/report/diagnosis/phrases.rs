//! The words that all formats of an answer share. Users' text in them is not yet escaped.

use itertools::Itertools;

use crate::diagnosis::{Answer, FailingTest, Repair, SuspectLine};
use crate::wording::{clipped, counted, grouped};

/// How many of a diagnosis's tests are spelled out.
pub const TESTS_SHOWN: usize = 3;
const LONGEST_TITLE: usize = 160;

/// `2 tests fail, probably for one reason.`
pub fn headline(answer: &Answer) -> String {
    let tests = counted(answer.tests.failed, "test");
    match (answer.tests.failed, answer.diagnoses.len()) {
        (0, _) => "No test failed, so there is nothing to explain.".into(),
        (1, _) => "1 test fails.".into(),
        (_, 1) => format!("{tests} fail, probably for one reason."),
        (_, causes) => format!("{tests} fail, probably for {}.", counted(causes, "reason")),
    }
}

/// What was weighed besides the run, if anything.
pub fn footnote(answer: &Answer) -> Option<String> {
    let change = answer.change.as_ref().map(|change| {
        let files = counted(change.files, "changed file");
        change.since.as_ref().map_or_else(
            || format!("Weighed a diff of {files}."),
            |since| format!("Compared with {since}: {files}."),
        )
    });
    let experiments = answer
        .experiments
        .iter()
        .map(|it| format!("Ran {} in {:.1} s.", counted(it.tried as usize, "experiment"), it.seconds));
    Some(change.into_iter().chain(experiments).join(" "))
        .filter(|text| !text.is_empty() && !answer.diagnoses.is_empty())
}

/// A test's title, of a length that can be read.
pub fn title(test: &FailingTest) -> String {
    clipped(test.name.trim(), LONGEST_TITLE)
}

/// `test/cart.test.js:31`, or as much of it as is known.
pub fn test_location(test: &FailingTest) -> Option<String> {
    Some(test.file.iter().cloned().chain(test.line.map(|line| line.to_string())).join(":"))
        .filter(|_| test.file.is_some())
}

/// Counted from 1, as editors do.
pub fn first_column(suspect: &SuspectLine) -> u32 {
    suspect.column.unwrap_or(0).max(0) as u32 + 1
}

/// `src/discount.js:6:16`, which is where the evidence points, or the function's name if its place is unknown.
pub fn location(suspect: &SuspectLine) -> String {
    match (&suspect.file, suspect.mark, suspect.line) {
        (Some(file), Some(mark), _) => format!("{file}:{}:{}", mark.line, mark.column + 1),
        (Some(file), None, Some(line)) => format!("{file}:{line}:{}", first_column(suspect)),
        (Some(file), None, None) => file.clone(),
        (None, ..) => suspect.function.clone(),
    }
}

/// `src/cart.js:19:3 (4%)`.
pub fn location_and_chance(suspect: &SuspectLine) -> String {
    format!("{} ({})", location(suspect), percent(suspect.probability))
}

/// A sentence that lists the other suspects, if there are any.
pub fn also_possible(mut others: impl Iterator<Item = String>) -> Option<String> {
    Some(others.join(", ")).filter(|list| !list.is_empty()).map(|list| format!("Also possible: {list}."))
}

/// `and 4 more tests`, if there are more than are shown.
pub fn more(total: usize, shown: usize, noun: &str) -> Option<String> {
    (total > shown).then(|| format!("and {}", counted(total - shown, &format!("more {noun}"))))
}

/// `in bulkRate`, unless the location says it.
pub fn within(suspect: &SuspectLine) -> String {
    match &*suspect.function {
        _ if suspect.file.is_none() => String::new(),
        crate::run::Element::TOP_LEVEL => " at top level".into(),
        name => format!(" in {name}"),
    }
}

/// Never 0% or 100%, since neither is ever known.
pub fn percent(probability: f64) -> String {
    if probability < 0.005 { "<1%".into() } else { format!("{:.0}%", (probability * 100.0).clamp(1.0, 99.0)) }
}

/// `very likely (90%)`.
pub fn confidence(suspect: &SuspectLine) -> String {
    format!("{} ({})", suspect.confidence, percent(suspect.probability))
}

/// What a repair is known to do.
pub fn repair_caption(repair: &Repair) -> String {
    match repair.unchecked {
        0 => "This edit passes the tests:".into(),
        unchecked => {
            format!("This edit passes the tests that were run ({} more reach it):", grouped(unchecked.into()))
        }
    }
}
