//! Puts the pieces of a load together: first into one run, then with whatever was given beside it.
//!
//! The steps are never inlined: V8 optimises a whole function once any loop in it is hot, and would spend longer
//! on all of them together than they take to run.

mod anonymous;
mod bugsjs;
mod damage;
mod gzoltar;
mod merge;
mod outcomes;
mod per_test;
mod pile;
mod roots;
mod sources;
mod titles;
mod union;

use itertools::Itertools;

use super::formats::bugsjs::Variant;
use super::partial::{PartialRun, Piece};
use super::{ImportError, Inventory};
use crate::faults::Patch;
use crate::limits::Limit;
use crate::run::{Outcome, Run};
use crate::warning::{Warning, WarningCode};
use crate::wording::counted;
use pile::{Filed, Pile};

pub fn run(partial: PartialRun, inventory: &mut Inventory) -> Result<Run, ImportError> {
    let run = assemble(partial, inventory);
    match &run {
        Ok(run) => inventory.missing.extend(missing_outcomes(run)),
        Err(ImportError::Incomplete { missing }) => inventory.missing.push(missing.clone()),
        Err(_) => {}
    }
    run
}

/// The titles of the tests that failed. Of a BugsJS bug, the earlier run is that of `buggy/`.
pub fn baseline(mut partial: PartialRun) -> Result<Vec<String>, ImportError> {
    let mut found = partial.take_sorted();
    let is_bug = pile::is_bugsjs(&found);
    damage::check(&found, is_bug)?;
    let reports = found.iter().filter(|found| is_bug && matches!(found.piece, Piece::Results(_)));
    let variants = reports.map(|found| Variant::of(&found.path).0);
    if let Some(earliest) = variants.min_by_key(|&variant| (variant != Variant::Buggy, variant)) {
        found.retain(|found| Variant::of(&found.path).0 == earliest);
    }
    let titles = found.into_iter().filter_map(|found| match found.piece {
        Piece::Results(results) => Some(results.failed_titles().map(String::from).collect_vec()),
        Piece::Run(run) => {
            let failed = run.tests.into_iter().filter(|test| test.outcome == Outcome::Failed);
            Some(failed.map(|test| test.name).collect())
        }
        _ => None,
    });
    let titles = titles.collect_vec();
    (!titles.is_empty()).then(|| titles.concat()).ok_or(ImportError::EmptyBaseline)
}

fn assemble(mut partial: PartialRun, inventory: &mut Inventory) -> Result<Run, ImportError> {
    let found = partial.take_sorted();
    let damage = damage::check(&found, pile::is_bugsjs(&found));
    let mut pile = Pile::of(found, inventory);
    let damage = damage?;

    let mut runs = Vec::new();
    let per_test = per_test::assemble(&mut pile, &partial.maps, inventory)?;
    let clues = per_test.map(|(run, clues)| {
        runs.push(run);
        clues
    });
    if !pile.bugsjs.is_empty() {
        runs.push(bugsjs::assemble(std::mem::take(&mut pile.bugsjs), &partial.layouts, inventory)?);
    }
    runs.extend(gzoltar::assemble(&mut pile, inventory)?);
    for filed in std::mem::take(&mut pile.runs) {
        if runs.contains(&filed.value) {
            inventory.ignored(&filed.path, pile::REPEATED);
        } else {
            runs.push(filed.used(inventory));
        }
    }
    let Some(mut run) = merge::all(runs)? else { return Err(pile.why_no_run(inventory)) };

    let results = pile.results.into_iter().map(|filed| filed.used(inventory)).collect_vec();
    let is_from_coverage = clues.is_some();
    outcomes::assign(&mut run, &results, &clues.unwrap_or_default());
    // A run that is only reopened keeps its names.
    if sources::attach(&mut run, pile.sources, inventory) || is_from_coverage {
        anonymous::rename(&mut run, is_from_coverage);
    }
    mark_faults(&mut run, pile.patches, inventory);
    run.warnings.extend(damage);
    Limit::Elements.check(run.element_count() as u64)?;
    Ok(run)
}

fn mark_faults(run: &mut Run, patches: Vec<Filed<Patch>>, inventory: &mut Inventory) {
    for filed in patches {
        let (functions, statements) = filed.value.faulty(run);
        if functions.is_empty() && statements.is_empty() {
            let message = format!("{} marks no fault. {}", filed.path, filed.value.why_no_fault(run));
            run.warnings.push(Warning::new(WarningCode::UnmatchedFault, message));
        }
        for (faults, more) in
            [(&mut run.functions.faults, functions), (&mut run.statements.faults, statements)]
        {
            *faults = faults.drain(..).chain(more).sorted_unstable().dedup().collect();
        }
        filed.used(inventory);
    }
}

fn missing_outcomes(run: &Run) -> Option<String> {
    let is_marked = |test| run.selection.outcomes.iter().any(|change| change.test == test);
    let unknown =
        (0..).zip(&run.tests).filter(|(id, test)| test.outcome == Outcome::Unknown && !is_marked(*id));
    let tests = counted(Some(unknown.count()).filter(|&unknown| unknown > 0)?, "test");
    let has_results = run
        .warnings
        .iter()
        .any(|warning| matches!(warning.code, WarningCode::MissingOutcome | WarningCode::AmbiguousOutcome));
    Some(if !has_results && run.tests.iter().all(|test| test.outcome == Outcome::Unknown) {
        format!(
            "Coverage for {tests}, no results yet: add the runner's report (Mocha, Jest or Vitest JSON, or \
             JUnit XML) or a test,outcome CSV, or mark the failing tests on the page."
        )
    } else {
        format!("No outcome for {tests}: add a test,outcome CSV, or mark them on the page.")
    })
}
