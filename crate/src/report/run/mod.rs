//! Exports of a run.

mod matrices;

use serde::Deserialize;
use tsify::Tsify;

use crate::case::{Analysis, SelectError, Weights};
use crate::run::Level;
use crate::run_file::{self, Contents};
use crate::warning::Warning;

/// The ways to export a run.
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

/// An exported run.
#[derive(Debug, Clone, PartialEq)]
pub struct RunExport {
    /// The file's content.
    pub bytes: Vec<u8>,
    /// What the format could not hold.
    pub warnings: Vec<Warning>,
}

/// The case, or the part of it that the format can hold.
pub fn export_run(
    analysis: &Analysis,
    format: RunFormat,
    contents: &Contents,
) -> Result<RunExport, SelectError> {
    let mut bytes = Vec::new();
    let warnings = write_run(analysis, format, contents, &mut |piece| bytes.extend_from_slice(piece))?;
    Ok(RunExport { bytes, warnings })
}

/// Hands the same to `write` piece by piece, since a matrix with all its zeros can be larger than the memory.
pub fn write_run(
    analysis: &Analysis,
    format: RunFormat,
    contents: &Contents,
    write: &mut dyn FnMut(&[u8]),
) -> Result<Vec<Warning>, SelectError> {
    let (case, coverage) = (analysis.case(), || analysis.coverage(Level::Function, Weights::Calls));
    match format {
        RunFormat::Run => write(&run_file::gzipped(case, contents)),
        RunFormat::RunJson => write(&run_file::plain(case, contents)),
        RunFormat::Tcm => return Ok(vec![matrices::tcm(coverage()?, &case.faults, write)]),
        RunFormat::Csv => return Ok(vec![matrices::csv(coverage()?, write)]),
    }
    Ok(Vec::new())
}
