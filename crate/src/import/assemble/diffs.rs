//! Takes each diff for the change that broke the tests, or for the fix, which marks the known faults.

use std::rc::Rc;

use crate::case::faults::{DiffSide, Patch};
use crate::case::{Case, Change};
use crate::import::inventory::{Conflict, Fate, FileKind, Found, InputFile};
use crate::run::LayerKind::{Declarations, Functions};
use crate::warning::Warning;
use crate::warning::WarningCode::UnmatchedFault;

/// A diff that the run's sources already have is the change. `files` are all the files of the load.
pub fn apply(case: &mut Case, mut patches: Vec<Found<Patch>>, files: &[Rc<InputFile>]) -> Vec<Conflict> {
    patches.sort_by_key(|(file, _)| file.order);
    let (mut conflicts, mut change_file, mut first_fix) = (Vec::new(), None, None);
    for (position, (file, patch)) in patches.iter().enumerate() {
        if patches[..position].iter().any(|(_, earlier)| earlier == patch) {
            file.ignore("the same diff as one that is already there");
            continue;
        }
        let side = patch.side_that_ran(&case.run);
        if side == Some(DiffSide::New) {
            conflicts.extend(set_change(case, file, patch, &mut change_file));
        } else if let Some(objection) = patch.objection(&case.run) {
            file.refuse(objection, Some(UnmatchedFault));
        } else {
            mark_faults(case, file, patch);
            // Without source text, a fix of a nearby revision looks just like this one's.
            let first = *first_fix.get_or_insert(file);
            if side.is_none() && !Rc::ptr_eq(first, file) {
                let predicate = "are both fixes, and the run has no source text to show which is its own";
                conflicts.push(Conflict::between(UnmatchedFault, first, file, predicate));
            }
            conflicts.extend(named_for_another_bug(file, files).filter(|_| side.is_none()));
        }
    }
    conflicts
}

fn set_change<'a>(
    case: &mut Case,
    file: &'a InputFile,
    patch: &Patch,
    change_file: &mut Option<&'a InputFile>,
) -> Option<Conflict> {
    let change =
        Change::of(&patch.files, None).inspect_err(|why| file.refuse(format!("a diff, but {why}"), None));
    let change = change.ok()?;
    if case.change.as_ref().is_some_and(|own| own.files == change.files) {
        file.ignore("the change that the run already has");
        return None;
    }
    file.fate.replace(Fate::Change);
    let (replaced, earlier_file) = (case.set_change(Some(change)), change_file.replace(file));
    replaced.map(|_| match earlier_file {
        Some(earlier) => {
            Conflict::between(UnmatchedFault, earlier, file, "are two changes, and a run has one")
        }
        None => Conflict::new(
            UnmatchedFault,
            &[file],
            format!("{} is not the change that the run has.", file.path),
        ),
    })
}

fn mark_faults(Case { run, faults, .. }: &mut Case, file: &InputFile, patch: &Patch) {
    let found = patch.faulty(run);
    // Top-level code has a row among the functions only in a run that has declarations.
    let lacks_row = run.layers[Declarations].is_empty() && !run.layers[Functions].is_empty();
    if found.functions.is_empty() && (found.statements.is_empty() || lacks_row) {
        let what = if found.is_empty() { "fault" } else { "function" };
        let message = format!("{} marks no {what}. {}", file.path, patch.why_no_fault(run));
        run.warnings.push(Warning::new(UnmatchedFault, message));
    }
    faults.extend(found);
}

/// Such as `Cart-3.diff` beside the coverage in `Cart-1.zip`.
fn named_for_another_bug(diff: &InputFile, files: &[Rc<InputFile>]) -> Option<Conflict> {
    let (project, number) = diff.path.rsplit('/').find_map(numbered_name)?;
    let coverage = files.iter().filter(|file| file.kind == Some(FileKind::Coverage) && file.is_used());
    let names = coverage.flat_map(|file| file.path.split('/').filter_map(numbered_name));
    let mut numbers =
        names.filter(|(other, _)| other.eq_ignore_ascii_case(project)).map(|(_, number)| number);
    let other = numbers.next().filter(|&first| first != number && numbers.all(|other| other != number))?;
    let message = format!("{} is named for another bug than {project}-{other}.", diff.path);
    Some(Conflict::new(UnmatchedFault, &[diff], message))
}

/// `("Cart", 3)` of `Cart-3.diff`.
fn numbered_name(name: &str) -> Option<(&str, u32)> {
    name.match_indices(['-', '_'])
        .find_map(|(at, _)| Some((&name[..at], name[at + 1..].split(['.', '-', '_']).next()?.parse().ok()?)))
}
