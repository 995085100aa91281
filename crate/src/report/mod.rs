//! What leaves the engine: summaries for the API, and exports of answers, rankings and runs.

mod diagnosis;
mod ranking;
mod run;
mod sarif;
mod summary;
pub mod text;

pub use diagnosis::{AnswerFormat, AnswerStyle, export_answer};
pub use ranking::{GroupReport, RankingFormat, RankingReport, Suspect, export_ranking};
pub use run::{RunFormat, write_run};
pub use summary::{RunSummary, TestInfo};
