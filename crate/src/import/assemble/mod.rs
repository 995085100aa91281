//! Puts the pieces of a load together.

mod bugsjs;

use itertools::Itertools;

use super::partial::{Found, PartialRun, Piece};
use super::{ImportError, Inventory, formats};
use crate::limits::Limit;
use crate::run::{Outcome, Run};
use crate::wording::examples;

pub fn run(partial: PartialRun, inventory: &mut Inventory) -> Result<Run, ImportError> {
    let (mut found, layouts) = partial.into_sorted();
    for ignored in found.extract_if(.., |found| matches!(found.piece, Piece::Ignored(_))) {
        if let Piece::Ignored(reason) = ignored.piece {
            inventory.ignored(&ignored.path, &reason);
        }
    }
    let run = if found.iter().any(|found| matches!(found.piece, Piece::BugsJs(_))) {
        bugsjs::assemble(found, &layouts, inventory)
    } else {
        whole_run(found, inventory)
    };
    if let Err(ImportError::Incomplete { missing }) = &run {
        inventory.missing.push(missing.clone());
    }
    let run = run?;
    Limit::Elements.check(run.element_count() as u64)?;
    Ok(run)
}

pub fn baseline(partial: PartialRun) -> Result<Vec<String>, ImportError> {
    let titles = partial.into_sorted().0.into_iter().filter_map(|found| match found.piece {
        Piece::Results(results) => Some(results.failed_titles().map(String::from).collect_vec()),
        Piece::Run(run) => Some(
            run.tests
                .into_iter()
                .filter(|test| test.outcome == Outcome::Failed)
                .map(|test| test.name)
                .collect(),
        ),
        _ => None,
    });
    titles.reduce(|all, more| [all, more].concat()).ok_or(ImportError::EmptyBaseline)
}

fn whole_run(found: Vec<Found>, inventory: &mut Inventory) -> Result<Run, ImportError> {
    let mut first = None;
    for Found { path, format, piece } in found {
        match piece {
            Piece::Run(run) if first.is_none() => {
                inventory.used(&path, formats::name_of(format));
                first = Some(*run);
            }
            _ => inventory.ignored(&path, "there is no coverage to go with it"),
        }
    }
    first.ok_or_else(|| {
        let mut reasons =
            inventory.files.iter().map(|files| format!("{}: {}.", examples(&files.paths), files.what));
        ImportError::NothingUsable { reasons: reasons.join(" ") }
    })
}
