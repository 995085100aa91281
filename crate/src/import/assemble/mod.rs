//! Puts the files of a load together: first into one run, then with whatever was given beside it.
//!
//! The steps are never inlined: V8 optimises a whole function once any loop in it is hot, and would spend longer
//! on all of them together than they take to run.

mod damage;
mod merge;
mod missing;
mod sources;

use itertools::Itertools;

use super::bugsjs::{self, Revision};
use super::content::{Content, Contents, is_bugsjs};
use super::error::ImportError;
use super::inventory::{Found, Inventory};
use super::partial::PartialLoad;
use super::{gzoltar, outcomes, per_test};
use crate::case::{Baseline, Case};
use crate::limits::Limit;
use crate::run::Run;
use crate::warning::{Warning, WarningCode};

const REPEATED: &str = "the same as another input";

pub fn case(partial: PartialLoad) -> (Result<Case, ImportError>, Inventory) {
    let files = partial.found.iter().map(|(file, _)| file.clone()).collect_vec();
    let case = assemble(partial, || Inventory::of(&files));
    let missing = match &case {
        Ok(case) => missing::outcomes(case),
        Err(ImportError::Incomplete { missing }) => Some(missing.clone()),
        Err(_) => None,
    };
    (case, Inventory { missing: Vec::from_iter(missing), ..Inventory::of(&files) })
}

/// What an earlier run showed. Of a BugsJS bug, the earlier run is that of `buggy/`.
pub fn baseline(mut found: Vec<Found<Content>>, today: &Run) -> Result<Baseline, ImportError> {
    let is_bug = is_bugsjs(&found);
    damage::check(&found, is_bug)?;
    let reports = found.iter().filter(|(_, content)| is_bug && matches!(content, Content::Results(_)));
    let revisions = reports.map(|(file, _)| Revision::of(&file.path).0);
    if let Some(earliest) = revisions.min_by_key(|&revision| (revision != Revision::Buggy, revision)) {
        found.retain(|(file, _)| Revision::of(&file.path).0 == earliest);
    }
    let mut baseline = None::<Baseline>;
    for (_, content) in found {
        let more = match content {
            Content::Results(results) if is_bug => Baseline::of_titles(results.failed_titles()),
            Content::Results(results) => Baseline::of_tests(&results.tests),
            Content::Case(earlier) => Baseline::of_run(&earlier.run, today),
            _ => continue,
        };
        baseline.get_or_insert_default().extend(more);
    }
    baseline.ok_or(ImportError::EmptyBaseline)
}

fn assemble(mut partial: PartialLoad, inventory: impl Fn() -> Inventory) -> Result<Case, ImportError> {
    let damage = damage::check(&partial.found, is_bugsjs(&partial.found));
    partial.found.dedup_by(|(file, again), (first, content)| {
        (file.path == first.path && again == content).then(|| file.ignore(REPEATED)).is_some()
    });
    let mut contents = Contents::of(partial.found);
    let damage = damage?;

    let (per_test, names) = per_test::assemble(&mut contents, &partial.maps)?.unzip();
    let mut cases = Vec::from_iter(per_test.map(Case::from));
    if !contents.bugsjs.is_empty() {
        let parts = std::mem::take(&mut contents.bugsjs);
        cases.push(bugsjs::assemble(parts, &mut contents.results, &partial.layouts)?);
    }
    let matrices = gzoltar::assemble(std::mem::take(&mut contents.gzoltar), &mut contents.results)?;
    for (file, case) in matrices.into_iter().chain(std::mem::take(&mut contents.cases)) {
        if cases.contains(&case) { file.ignore(REPEATED) } else { cases.push(case) }
    }
    let Some(mut case) = merge::all(cases)? else { return Err(missing::coverage(contents, &inventory())) };

    let (run, is_per_test) = (&mut case.run, names.is_some());
    let results = contents.results.iter().map(|(_, results)| results).collect_vec();
    outcomes::assign(run, &results, &names.unwrap_or_default());
    // A run that is only reopened keeps its names.
    if sources::attach(run, contents.sources) || is_per_test {
        sources::name_anonymous_functions(run, is_per_test);
    }
    for (file, patch) in contents.patches {
        let faults = patch.faulty(run);
        if faults.is_empty() {
            let message = format!("{} marks no fault. {}", file.path, patch.why_no_fault(run));
            run.warnings.push(Warning::new(WarningCode::UnmatchedFault, message));
        }
        case.faults.extend(faults);
    }
    run.warnings.extend(damage);
    Limit::Elements.check(run.element_count() as u64)?;
    Ok(case)
}
