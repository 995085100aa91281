//! Marks the faults that the diff of a fix points at.

use crate::case::Case;
use crate::case::faults::{DiffSide, Patch};
use crate::import::inventory::Found;
use crate::run::LayerKind::{Declarations, Functions};
use crate::warning::Warning;
use crate::warning::WarningCode::UnmatchedFault;

const APPLIED: &str = "The code that ran already has its edits. If it is the change that broke the tests, give it to \
    `faultlens why --change`; if it is the fix, record the code before it.";

pub fn mark_faults(Case { run, faults, .. }: &mut Case, patches: Vec<Found<Patch>>) {
    for (file, patch) in patches {
        let (found, why_none) = if patch.side_that_ran(run) == Some(DiffSide::New) {
            (Default::default(), APPLIED.into())
        } else if let Some(objection) = patch.objection(run) {
            file.refuse(objection, Some(UnmatchedFault));
            continue;
        } else {
            (patch.faulty(run), patch.why_no_fault(run))
        };
        // Top-level code has a row among the functions only in a run that has declarations.
        let lacks_row = run.layers[Declarations].is_empty() && !run.layers[Functions].is_empty();
        if found.functions.is_empty() && (found.statements.is_empty() || lacks_row) {
            let what = if found.is_empty() { "fault" } else { "function" };
            run.warnings
                .push(Warning::new(UnmatchedFault, format!("{} marks no {what}. {why_none}", file.path)));
        }
        faults.extend(found);
    }
}
