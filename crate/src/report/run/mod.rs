//! Exports of a run.

mod matrices;

use serde::Deserialize;
use tsify::Tsify;

use crate::case::{Analysis, SelectError, Weights};
use crate::run::Level;
use crate::run_file::{self, Contents};
use crate::warning::Warning;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum RunFormat {
    /// A gzipped run file, which loses nothing.
    Run,
    /// The same, not gzipped.
    RunJson,
    /// The selected tests' call counts in TCM, as FLITSR reads.
    Tcm,
    /// The selected tests' call counts, a row per test and a column per function.
    Csv,
}

/// Hands the export to `write` piece by piece, since a matrix with all its zeros can be larger than the memory.
/// Gives warnings about what the format could not hold.
pub fn write_run(
    analysis: &Analysis,
    format: RunFormat,
    contents: &Contents,
    write: &mut dyn FnMut(&[u8]),
) -> Result<Vec<Warning>, SelectError> {
    let (case, coverage) = (analysis.case(), || analysis.coverage(Level::Function, Weights::Calls));
    match format {
        RunFormat::Run => run_file::gzipped(case, contents, write),
        RunFormat::RunJson => run_file::plain(case, contents, write),
        RunFormat::Tcm => return Ok(vec![matrices::tcm(coverage()?, &case.faults, write)]),
        RunFormat::Csv => return Ok(vec![matrices::csv(coverage()?, write)]),
    }
    Ok(Vec::new())
}
