//! Says what a load still lacks.

use itertools::Itertools;

use crate::case::Case;
use crate::import::content::FilesByKind;
use crate::import::error::ImportError;
use crate::import::inventory::Inventory;
use crate::run::Outcome;
use crate::warning::WarningCode::{AmbiguousOutcome, MissingOutcome};
use crate::wording::{counted, examples};

const REASONS_SHOWN: usize = 4;

/// Why there is no run.
pub fn coverage(contents: FilesByKind, inventory: &Inventory) -> ImportError {
    let at_hand = if let Some(path) = contents.whole_suite {
        return match contents.may_be_one_test {
            true => ImportError::LoneCoverage { path },
            false => ImportError::WholeSuiteCoverage { path },
        };
    } else if !contents.advice.is_empty() {
        return ImportError::NothingUsable { reasons: contents.advice.join(" ") };
    } else if !contents.results.is_empty() {
        format!(
            "Results for {}",
            counted(contents.results.iter().map(|(_, it)| it.tests.len()).sum(), "test")
        )
    } else if !contents.patches.is_empty() {
        "A diff".into()
    } else if !contents.sources.is_empty() {
        counted(contents.sources.len(), "source file")
    } else if inventory.files.is_empty() {
        return ImportError::NothingUsable { reasons: "There are no files.".into() };
    } else {
        let reasons = inventory.files.iter().map(|it| format!("{}: {}.", examples(&it.paths), it.what));
        return ImportError::NothingUsable { reasons: reasons.take(REASONS_SHOWN).join(" ") };
    };
    let advice = "add one coverage file per test, or record the suite with `faultlens record -- npm test`";
    ImportError::Incomplete { missing: format!("{at_hand}, no coverage yet: {advice}.") }
}

/// A sentence on what would show a lone coverage file to be one test's, if anything could.
pub fn other_tests(contents: &FilesByKind) -> Option<String> {
    let path = contents.whole_suite.as_ref().filter(|_| contents.may_be_one_test)?;
    Some(format!("If {path} is the coverage of one test, add that of the other tests, or the results."))
}

/// A sentence on the tests that have no outcome, if there are any.
pub fn outcomes(Case { run, selection, .. }: &Case) -> Option<String> {
    let is_marked = |test| selection.outcomes.iter().any(|change| change.test == test);
    let unknown =
        run.test_ids().filter(|&id| run.tests[id as usize].outcome == Outcome::Unknown && !is_marked(id));
    let tests = counted(Some(unknown.count()).filter(|&unknown| unknown > 0)?, "test");
    let has_results = run.warnings.iter().any(|it| matches!(it.code, MissingOutcome | AmbiguousOutcome));
    Some(if !has_results && run.tests.iter().all(|test| test.outcome == Outcome::Unknown) {
        format!(
            "Coverage for {tests}, no results yet: add the runner's report (Mocha, Jest or Vitest JSON, or \
             JUnit XML) or a test,outcome CSV, or mark the failing tests on the page."
        )
    } else {
        format!("No outcome for {tests}: add a test,outcome CSV, or mark them on the page.")
    })
}
