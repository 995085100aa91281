//! What undoing the change showed about it as a whole.

use rustc_hash::FxHashSet;

use crate::case::{Analysis, Change};
use crate::run::{Element, Level};
use crate::source::file_kinds::lists_packages;
use crate::source::paths::tails;

pub fn about(analysis: &Analysis) -> Vec<String> {
    let (case, failing) = (analysis.case(), analysis.roles().failing());
    let Some(change) = case.change.as_ref().filter(|_| !failing.is_empty()) else { return Vec::new() };
    let mut notes = Vec::from_iter(misplaced(change, analysis));
    if case.experiments.as_ref().is_some_and(|experiments| experiments.clear_change_of(failing)) {
        notes.push(match change.files.iter().find(|file| lists_packages(&file.path)) {
            Some(file) => {
                format!("The tests still fail with the change undone, but for that to {}.", file.path)
            }
            None => {
                "The tests still fail with the whole change undone, so it is probably not to blame.".into()
            }
        });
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
