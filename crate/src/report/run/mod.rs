//! Exports of a run.

mod matrices;
mod run_file;

use serde::Deserialize;
use tsify::Tsify;

use crate::run::Level;
use crate::select::{Analysis, SelectError, Weights};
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

/// Writes the run.
pub fn export_run(analysis: &Analysis, format: RunFormat) -> Result<RunExport, SelectError> {
    let coverage = || analysis.coverage(Level::Function, Weights::Calls);
    Ok(match format {
        RunFormat::Run => RunExport { bytes: run_file::gzipped(analysis.run()), warnings: Vec::new() },
        RunFormat::RunJson => RunExport { bytes: run_file::plain(analysis.run()), warnings: Vec::new() },
        RunFormat::Tcm => matrices::tcm(coverage()?),
        RunFormat::Csv => matrices::csv(coverage()?),
    })
}
