//! What undoing the change showed about it as a whole.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::case::{Analysis, Change, Trial};
use crate::run::{Element, Level};
use crate::source::paths::{extension, file_name, tails};
use crate::source::test_code::is_test_code;

const LOCK_FILES: [&str; 5] =
    ["package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock"];

pub fn about(analysis: &Analysis) -> Vec<String> {
    let (case, failing) = (analysis.case(), analysis.roles().failing());
    let Some(change) = case.change.as_ref().filter(|_| !failing.is_empty()) else { return Vec::new() };
    let trials = case.experiments.iter().flat_map(|experiments| &experiments.trials);
    let helps = |trial: &&Trial| trial.is_undo() && trial.passing.iter().any(|test| failing.contains(test));
    let is_mended = trials.clone().any(|trial| helps(&trial));
    let fewest = trials.filter(helps).filter(|trial| trial.minimal);
    let undone = fewest.flat_map(|trial| &trial.places).map(|place| place.file.as_str()).unique();
    let mut notes = undone.filter_map(unrecorded_cause).collect_vec();

    notes.extend(misplaced(change, analysis));

    let is_blameless =
        case.experiments.as_ref().is_some_and(|experiments| experiments.clear_change_of(failing));
    let lock_file = change.files.iter().find(|file| LOCK_FILES.contains(&file_name(&file.path)));
    match (is_blameless, lock_file) {
        (true, Some(file)) => notes.push(format!(
            "The tests still fail with the change to the code undone, and {} changed too: a dependency is the likelier cause.",
            file.path
        )),
        (true, None) => notes.push("The tests still fail with the whole change undone, so it is probably not to blame.".into()),
        (false, Some(file)) if !is_mended => {
            notes.push(format!("{} changed too, so a dependency may be the cause.", file.path));
        }
        _ => {}
    }
    notes
}

/// A diff that was made above the project's folder, as in a monorepo, has longer paths than the run.
fn misplaced(change: &Change, analysis: &Analysis) -> Option<String> {
    let known: FxHashSet<_> = analysis.elements(Level::File).iter().map(Element::path).collect();
    let mut paths = change.files.iter().map(|file| file.path.as_str());
    if change.since.is_some() || paths.clone().any(|path| known.contains(path)) {
        return None;
    }
    let (path, own) = paths.find_map(|path| Some((path, tails(path).find(|tail| known.contains(tail))?)))?;
    Some(format!(
        "The change touches no recorded file. If its {path} is this run's {own}, make it in the project's folder with git diff --relative."
    ))
}

fn unrecorded_cause(path: &str) -> Option<String> {
    if is_test_code(path) {
        Some(format!(
            "The tests pass with the change to {path} undone. Either that change is wrong, or it exposes an older bug."
        ))
    } else {
        (extension(path) == "json").then(|| {
            format!("The tests pass with the change to {path} undone, so that data is the likelier cause.")
        })
    }
}
