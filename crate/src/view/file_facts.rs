//! What a case knows about one file besides scores.

use serde::Serialize;
use tsify::Tsify;

use crate::case::{Analysis, ChangedLines, Trial};
use crate::run::{Element, ElementKind, LayerKind, TestId};

/// What the Code view shows beside a file's lines.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Tsify)]
pub struct FileFacts {
    /// What the change was compared with.
    pub since: Option<String>,
    /// The file's part of the change.
    pub hunks: Vec<ChangedLines>,
    /// Its branch arms.
    pub arms: Vec<Arm>,
    /// The experiments that altered it, each with only the tests that count as failing.
    pub trials: Vec<Trial>,
}

/// A branch arm, and how many of the selected tests took it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Arm {
    /// Which outcome of its decision it is.
    pub kind: ElementKind,
    /// Where it starts.
    pub line: u32,
    /// The column at which it starts.
    pub column: i32,
    /// The column at which it ends, if that is on the same line.
    pub end_column: Option<i32>,
    /// Failing tests that took it.
    pub failing: u32,
    /// Passing tests that took it.
    pub passing: u32,
}

/// Gathers the facts about one file.
pub fn file_facts(analysis: &Analysis, path: &str) -> FileFacts {
    let case = analysis.case();
    let branches = analysis.layer(LayerKind::Branches);
    let arms =
        (0..).zip(branches.elements()).filter(|(_, arm)| arm.path() == path).filter_map(|(id, arm)| {
            let ((line, column), hits) = (arm.start()?, branches.hits(id));
            let end_column = arm.end_column.filter(|_| arm.end_line == arm.line);
            let kind = arm.kind.unwrap_or(ElementKind::Other);
            Some(Arm { kind, line, column, end_column, failing: hits.ef, passing: hits.ep })
        });
    let trials = case.experiments.iter().flat_map(|experiments| &experiments.trials);
    let trials = trials.filter(|trial| trial.places.iter().any(|place| place.file == path));
    FileFacts {
        since: case.change.as_ref().and_then(|change| change.since.clone()),
        hunks: hunks_of(analysis, path).to_vec(),
        arms: arms.collect(),
        trials: trials.filter_map(|trial| for_selected_failures(analysis, trial)).collect(),
    }
}

/// An edit that mends one cause has not failed because the tests of another still do.
fn for_selected_failures(analysis: &Analysis, trial: &Trial) -> Option<Trial> {
    let is_selected = |test: &TestId| analysis.roles().failing().binary_search(test).is_ok();
    let [tests, passing] = [&trial.tests, &trial.passing]
        .map(|tests| tests.iter().copied().filter(is_selected).collect::<Vec<_>>());
    (!tests.is_empty()).then(|| Trial { tests, passing, ..trial.clone() })
}

/// Whether the change touched an element's lines. A file has no first or last line, so any hunk touches it.
pub(super) fn is_changed(analysis: &Analysis, element: &Element) -> bool {
    let (first, last) = (element.line.unwrap_or(0), element.end_line.or(element.line).unwrap_or(u32::MAX));
    hunks_of(analysis, element.path()).iter().any(|hunk| match hunk.added {
        0 => first < hunk.line && hunk.line <= last,
        _ => first <= *hunk.touched().end() && hunk.line <= last,
    })
}

fn hunks_of<'a>(analysis: &'a Analysis, path: &str) -> &'a [ChangedLines] {
    let mut files = analysis.case().change.iter().flat_map(|change| &change.files);
    files.find(|file| file.path == path).map_or(&[], |file| &file.hunks)
}
