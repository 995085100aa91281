//! The words that all formats of an answer share. Users' text in them is not yet escaped.

use itertools::Itertools;

use crate::diagnosis::{Answer, Diagnosis, FailingTest, Repair, SuspectLine};
use crate::source::paths::normalised;
use crate::wording::{clipped, counted, examples, grouped};

/// How many of a diagnosis's tests are spelled out.
pub const TESTS_SHOWN: usize = 3;
const LONGEST_ERROR: usize = 160;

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

/// The start of an error, and what was expected if that start does not say it.
pub fn error_lines(test: &FailingTest) -> Vec<String> {
    let mut lines = test.error.lines().map(str::trim).filter(|line| !line.is_empty());
    let first = lines.next().unwrap_or_default();
    let rest = match (&test.expected, &test.actual) {
        (Some(expected), Some(actual)) if first.contains(expected) && first.contains(actual) => Vec::new(),
        (Some(expected), Some(actual)) => {
            let [expected, actual] = [expected, actual].map(|value| value.split_whitespace().join(" "));
            vec![format!("expected: {expected}"), format!("actual:   {actual}")]
        }
        _ => lines.take(2).map(String::from).collect(),
    };
    std::iter::once(first.to_owned())
        .chain(rest)
        .filter(|line| !line.is_empty())
        .map(|line| clipped(&line, LONGEST_ERROR))
        .collect()
}

/// `test/cart.test.js:31`, or as much of it as is known.
pub fn test_location(test: &FailingTest) -> Option<String> {
    Some(test.file.iter().cloned().chain(test.line.map(|line| line.to_string())).join(":"))
        .filter(|_| test.file.is_some())
}

/// The line and column to open. The column counts from 1, as editors do.
pub fn position(suspect: &SuspectLine) -> Option<(u32, u32)> {
    let start = suspect.line.map(|line| (line, suspect.column.unwrap_or(0).max(0) as u32));
    suspect.mark.map(|mark| (mark.line, mark.column)).or(start).map(|(line, column)| (line, column + 1))
}

/// `src/discount.js:6:16`, or the function's name if its place is unknown.
pub fn location(suspect: &SuspectLine) -> String {
    match (&suspect.file, position(suspect)) {
        (Some(file), Some((line, column))) => format!("{file}:{line}:{column}"),
        (Some(file), None) => file.clone(),
        (None, _) => suspect.function.clone(),
    }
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

/// A whole diagnosis as one plain paragraph, for the tools that show it beside the code.
pub fn paragraph(diagnosis: &Diagnosis, root: &str) -> String {
    let Some((first, others)) = diagnosis.suspects.split_first() else { return String::new() };
    let tests = examples(diagnosis.tests.iter().map(|test| &test.name));
    let others = others
        .iter()
        .map(|it| format!("{} ({})", in_repository(root, &location(it)), percent(it.probability)))
        .join(", ");
    let others = (!others.is_empty()).then(|| format!("Also possible: {others}."));
    let reasons = first.reasons.iter().map(|reason| reason.text.clone());
    let opening = format!("The cause of the failure of {tests} may be here: {}.", confidence(first));
    std::iter::once(opening).chain(reasons).chain(diagnosis.doubts.iter().cloned()).chain(others).join(" ")
}

/// A path of the project as its repository knows it.
pub fn in_repository(root: &str, path: &str) -> String {
    if root.is_empty() || crate::source::paths::is_absolute(path) {
        path.into()
    } else {
        normalised(&format!("{root}/{path}"))
    }
}

/// Names a suspect in a way that survives moved lines and other failing tests.
pub fn fingerprint(suspect: &SuspectLine, root: &str) -> String {
    let file = in_repository(root, suspect.file.as_deref().unwrap_or_default());
    let text = [file, suspect.function.clone(), suspect.code.split_whitespace().collect()].join("\n");
    let mut checksum = flate2::Crc::new();
    checksum.update(text.as_bytes());
    format!("{:08x}", checksum.sum())
}
