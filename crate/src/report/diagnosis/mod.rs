//! An answer in each of its formats.

mod annotations;
mod markdown;
mod phrases;
mod sarif;
mod terminal;

use serde::Deserialize;
use tsify::Tsify;

use super::text::{Export, printable_json};
use crate::case::{Analysis, SelectError};
use crate::diagnosis::{DiagnoseOptions, diagnose};
use crate::warning::Warning;

/// The ways to export an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum AnswerFormat {
    /// For a terminal.
    Text,
    /// [`crate::diagnosis::Answer`] as JSON, on one line.
    Json,
    /// For a job summary or a comment.
    Markdown,
    /// SARIF 2.1.0, for code scanning tools.
    Sarif,
    /// Workflow commands, which annotate a pull request on GitHub.
    Github,
    /// A Code Quality report, which annotates a merge request on GitLab.
    Gitlab,
}

/// What an exported answer depends on besides the diagnosis.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, Tsify)]
#[serde(default)]
pub struct AnswerStyle {
    /// The project's folder within its repository. SARIF and annotations put it before each path.
    pub root: String,
    /// Whether text may hold a terminal's colour codes.
    pub colour: bool,
    /// More warnings to include.
    pub warnings: Vec<Warning>,
}

/// Diagnoses and writes the answer.
pub fn export_answer(
    analysis: &Analysis,
    options: &DiagnoseOptions,
    format: AnswerFormat,
    style: AnswerStyle,
) -> Result<Export, SelectError> {
    let mut answer = diagnose(analysis, options)?;
    answer.warnings.extend(style.warnings);
    let text = match format {
        AnswerFormat::Text => terminal::write(&answer, style.colour),
        AnswerFormat::Json => printable_json(format!("{}\n", serde_json::json!(answer))),
        AnswerFormat::Markdown => markdown::write(&answer),
        AnswerFormat::Sarif => sarif::write(&answer, &style.root),
        AnswerFormat::Github => annotations::github(&answer, &style.root),
        AnswerFormat::Gitlab => annotations::gitlab(&answer, &style.root),
    };
    Ok(Export { text, warnings: answer.warnings })
}

#[cfg(test)]
mod tests;
