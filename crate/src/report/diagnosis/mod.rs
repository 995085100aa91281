//! An answer in each of its formats.

mod annotations;
mod errors;
mod excerpt;
mod findings;
mod markdown;
mod phrases;
mod sarif;
mod screen;
mod terminal;

use serde::Deserialize;
use tsify::Tsify;

use super::text::{Export, printable_json};
use crate::case::{Analysis, SelectError};
use crate::diagnosis::{Answer, DiagnoseOptions, Diagnosis, diagnose};
use crate::source::paths::{is_absolute, normalised};
use crate::warning::Warning;

/// The ways to export an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum AnswerFormat {
    /// For a terminal.
    Text,
    /// [`Answer`] as JSON, on one line.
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
    /// The way to the project's folder, such as from its repository. All formats but JSON put it before each path.
    pub root: String,
    /// Whether text may hold a terminal's colour codes.
    pub colour: bool,
    /// The columns that text is wrapped to. Without them, a sentence is one line.
    pub width: Option<u32>,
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
    answer.warnings.extend_from_slice(&style.warnings);
    Ok(Export { warnings: answer.warnings.clone(), text: write(answer, format, &style) })
}

fn put_root_before_paths(answer: &mut Answer, root: &str) {
    for Diagnosis { tests, suspects, cause, other_causes, expectations, .. } in &mut answer.diagnoses {
        let places =
            other_causes.iter_mut().chain([cause]).flat_map(|it| &mut it.places).map(|it| &mut it.file);
        let others = places.chain(expectations.iter_mut().map(|it| &mut it.file));
        let files = tests.iter_mut().map(|it| &mut it.file).chain(suspects.iter_mut().map(|it| &mut it.file));
        for file in files.flatten().chain(others).filter(|file| !is_absolute(file)) {
            *file = normalised(&format!("{root}/{file}"));
        }
    }
}

fn write(mut answer: Answer, format: AnswerFormat, style: &AnswerStyle) -> String {
    if format != AnswerFormat::Json && !style.root.is_empty() {
        put_root_before_paths(&mut answer, &style.root);
    }
    let answer = &answer;
    match format {
        AnswerFormat::Text => terminal::write(answer, style),
        AnswerFormat::Json => printable_json(format!("{}\n", serde_json::json!(answer))),
        AnswerFormat::Markdown => markdown::write(answer),
        AnswerFormat::Sarif => sarif::write(answer),
        AnswerFormat::Github => annotations::github(answer),
        AnswerFormat::Gitlab => annotations::gitlab(answer),
    }
}

#[cfg(test)]
mod tests;
