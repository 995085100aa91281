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

/// Writes the case, or the part of it that the format can hold.
pub fn export_run(
    analysis: &Analysis,
    format: RunFormat,
    contents: &Contents,
) -> Result<RunExport, SelectError> {
    let (case, coverage) = (analysis.case(), || analysis.coverage(Level::Function, Weights::Calls));
    Ok(match format {
        RunFormat::Run => RunExport { bytes: run_file::gzipped(case, contents), warnings: Vec::new() },
        RunFormat::RunJson => RunExport { bytes: run_file::plain(case, contents), warnings: Vec::new() },
        RunFormat::Tcm => matrices::tcm(coverage()?, &case.faults),
        RunFormat::Csv => matrices::csv(coverage()?),
    })
}
