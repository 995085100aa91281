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
use crate::case::faults::Patch;
use crate::case::{Baseline, Case};
use crate::limits::Limit;
use crate::run::{Outcome, Run};
use crate::warning::{Warning, WarningCode};
use crate::wording::counted;
use pile::{Filed, Pile};

pub fn case(partial: PartialRun, inventory: &mut Inventory) -> Result<Case, ImportError> {
    let case = assemble(partial, inventory);
    match &case {
        Ok(case) => inventory.missing.extend(missing_outcomes(case)),
        Err(ImportError::Incomplete { missing }) => inventory.missing.push(missing.clone()),
        Err(_) => {}
    }
    case
}

/// What an earlier run showed. Of a BugsJS bug, the earlier run is that of `buggy/`.
pub fn baseline(mut partial: PartialRun, today: &Run) -> Result<Baseline, ImportError> {
    let mut found = partial.take_sorted();
    let is_bug = pile::is_bugsjs(&found);
    damage::check(&found, is_bug)?;
    let reports = found.iter().filter(|found| is_bug && matches!(found.piece, Piece::Results(_)));
    let variants = reports.map(|found| Variant::of(&found.path).0);
    if let Some(earliest) = variants.min_by_key(|&variant| (variant != Variant::Buggy, variant)) {
        found.retain(|found| Variant::of(&found.path).0 == earliest);
    }
    let parts = found.into_iter().filter_map(|found| match found.piece {
        Piece::Results(results) if is_bug => Some(Baseline::of_titles(results.failed_titles())),
        Piece::Results(results) => Some(Baseline::of_tests(&results.tests)),
        Piece::Case(earlier) => Some(Baseline::of_run(&earlier.run, today)),
        _ => None,
    });
    let joined = parts.reduce(|mut baseline, more| {
        baseline.extend(more);
        baseline
    });
    joined.ok_or(ImportError::EmptyBaseline)
}

fn assemble(mut partial: PartialRun, inventory: &mut Inventory) -> Result<Case, ImportError> {
    let found = partial.take_sorted();
    let damage = damage::check(&found, pile::is_bugsjs(&found));
    let mut pile = Pile::of(found, inventory);
    let damage = damage?;

    let mut runs = Vec::new();
    let per_test = per_test::assemble(&mut pile, &partial.maps, inventory)?;
    let clues = per_test.map(|(run, clues)| {
        runs.push(run.into());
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
    let Some(mut case) = merge::all(runs)? else { return Err(pile.why_no_run(inventory)) };
    let run = &mut case.run;

    let results = pile.results.into_iter().map(|filed| filed.used(inventory)).collect_vec();
    let is_from_coverage = clues.is_some();
    outcomes::assign(run, &results, &clues.unwrap_or_default());
    // A run that is only reopened keeps its names.
    if sources::attach(run, pile.sources, inventory) || is_from_coverage {
        anonymous::rename(run, is_from_coverage);
    }
    mark_faults(&mut case, pile.patches, inventory);
    case.run.warnings.extend(damage);
    Limit::Elements.check(case.run.element_count() as u64)?;
    Ok(case)
}

fn mark_faults(Case { run, faults, .. }: &mut Case, patches: Vec<Filed<Patch>>, inventory: &mut Inventory) {
    for filed in patches {
        let found = filed.value.faulty(run);
        if found.is_empty() {
            let message = format!("{} marks no fault. {}", filed.path, filed.value.why_no_fault(run));
            run.warnings.push(Warning::new(WarningCode::UnmatchedFault, message));
        }
        faults.extend(found);
        filed.used(inventory);
    }
}

fn missing_outcomes(Case { run, selection, .. }: &Case) -> Option<String> {
    let is_marked = |test| selection.outcomes.iter().any(|change| change.test == test);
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
