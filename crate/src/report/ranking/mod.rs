//! A ranking with its elements' names and places, and its export formats.

mod json;
mod sarif;
mod tables;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::ranking::{self, RankOptions};
use crate::run::{ElementId, Level, TestId};
use crate::select::{Analysis, TestTotals, Weights};
use crate::technique::TechniqueError;
use crate::warning::Warning;

/// How many suspects the formats for people show unless told otherwise.
const DEFAULT_TOP: usize = 10;

/// A ranking, best first.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct RankingReport {
    /// The technique's id.
    pub technique: String,
    /// What was ranked.
    pub level: Level,
    /// What the technique counted, if it uses counts.
    pub weights: Option<Weights>,
    /// How many tests took part.
    pub tests: TestTotals,
    /// What the user should know.
    pub warnings: Vec<Warning>,
    /// The failing tests, by likely cause.
    pub groups: Vec<GroupReport>,
    /// The elements.
    pub ranking: Vec<Suspect>,
}

/// Failing tests that are likely to share a cause.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GroupReport {
    /// Its number, from 1.
    pub group: u32,
    /// What its tests have in common.
    pub name: String,
    /// Their titles.
    pub tests: Vec<String>,
    /// Their ids.
    pub test_ids: Vec<TestId>,
}

/// An element's place in a ranking.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct Suspect {
    /// Tied elements share the mean of their positions.
    pub rank: f64,
    /// Higher is more suspicious. May be infinite.
    pub score: f64,
    /// The element's name.
    pub name: String,
    /// Relative to the project, with forward slashes.
    pub file: Option<Arc<str>>,
    /// Where it starts, from 1.
    pub line: Option<u32>,
    /// Where it starts, from 0.
    pub column: Option<i32>,
    /// Failing tests that run it.
    pub ef: u32,
    /// Passing tests that run it.
    pub ep: u32,
    /// Failing tests that do not.
    pub nf: u32,
    /// Passing tests that do not.
    pub np: u32,
    /// Its index in its level.
    pub id: ElementId,
    /// Whether it is known to be faulty.
    pub faulty: bool,
}

/// The ways to export a ranking.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum RankingFormat {
    /// Aligned columns for a terminal.
    Table,
    /// [`RankingReport`] as JSON.
    Json,
    /// A row per element.
    Csv,
    /// A table for pull requests and wikis.
    Markdown,
    /// SARIF 2.1.0, for code scanning tools.
    Sarif,
}

impl RankingReport {
    /// Ranks, keeping the first `top` elements if that is given.
    pub fn of(
        analysis: &Analysis,
        options: &RankOptions,
        top: Option<usize>,
    ) -> Result<Self, TechniqueError> {
        let ranked = ranking::rank(analysis, options)?;
        let (elements, faults) = (analysis.elements(ranked.level), analysis.faults(ranked.level));
        let suspects = ranked.entries.iter().take(top.unwrap_or(usize::MAX)).map(|entry| {
            let (element, hits) = (&elements[entry.element as usize], entry.hits);
            Suspect {
                rank: entry.rank,
                score: entry.score,
                name: element.name.clone(),
                file: element.file.clone(),
                line: element.line,
                column: element.column,
                ef: hits.ef,
                ep: hits.ep,
                nf: hits.nf,
                np: hits.np,
                id: entry.element,
                faulty: faults.contains(&entry.element),
            }
        });
        let groups = analysis.groups().iter().map(|group| GroupReport {
            group: group.group,
            name: group.name.clone(),
            tests: group.tests.iter().map(|&test| analysis.run().tests[test as usize].name.clone()).collect(),
            test_ids: group.tests.clone(),
        });
        Ok(Self {
            ranking: suspects.collect(),
            groups: groups.collect(),
            tests: analysis.roles().totals(),
            warnings: [analysis.warnings(), ranked.warnings].concat(),
            technique: ranked.technique,
            level: ranked.level,
            weights: ranked.weights,
        })
    }
}

/// A ranking as text, with the warnings that go with it.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct RankingExport {
    /// The file's content.
    pub text: String,
    /// What the user should know.
    pub warnings: Vec<Warning>,
}

/// Ranks and writes the result. JSON and CSV list every element unless `top` says otherwise.
pub fn export_ranking(
    analysis: &Analysis,
    options: &RankOptions,
    format: RankingFormat,
    top: Option<usize>,
) -> Result<RankingExport, TechniqueError> {
    let is_for_programs = matches!(format, RankingFormat::Json | RankingFormat::Csv);
    let report = RankingReport::of(analysis, options, top.or((!is_for_programs).then_some(DEFAULT_TOP)))?;
    let reasons =
        || ranking::reasons(analysis, options, &report.ranking.iter().map(|row| row.id).collect::<Vec<_>>());
    let text = match format {
        RankingFormat::Table => tables::terminal(&report, &reasons()?, analysis.run().selection.group),
        RankingFormat::Json => json::write(&report),
        RankingFormat::Csv => tables::csv(&report),
        RankingFormat::Markdown => tables::markdown(&report, &reasons()?),
        RankingFormat::Sarif => sarif::write(&report, &reasons()?, analysis.elements(report.level)),
    };
    Ok(RankingExport { text, warnings: report.warnings })
}

#[cfg(test)]
mod tests;
