//! What leaves the engine: summaries for the API, and exports of rankings and runs.

mod ranking;
mod run;
mod summary;
pub mod text;

pub use ranking::{GroupReport, RankingExport, RankingFormat, RankingReport, Suspect, export_ranking};
pub use run::{RunExport, RunFormat, export_run};
pub use summary::{RunSummary, TestInfo};
