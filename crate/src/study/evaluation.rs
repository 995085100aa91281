//! The outcome of a study.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;

use super::breakdown::{Breakdowns, CrossTable};
use super::bug::BugResult;
use super::catalog::Labels;
use super::lines::{LineSummary, WHY};
use super::plan::{ByTechnique, ShownTechniques};
use super::summary::{self, EffortSummary, HeadToHead, ManyFaultSummary, Summary};
use super::table::Table;
use crate::run::Level;
use crate::warning::{Warning, WarningCode};
use crate::wording::counted;

/// A bug that could not be studied.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Tsify)]
pub struct SkippedBug {
    pub bug: String,
    pub reason: String,
}

/// How techniques did on a set of bugs. Only reachable bugs are summed up.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Evaluation {
    pub level: Level,
    /// The techniques that ranked a bug.
    pub techniques: Vec<String>,
    /// Those that the others are compared with.
    pub references: Vec<String>,
    /// In the order in which they were given.
    pub bugs: Vec<BugResult>,
    /// The bugs that have no ranks.
    pub skipped: Vec<SkippedBug>,
    /// How each technique did.
    pub summary: ByTechnique<Summary>,
    /// How the answer of `why` and each technique did at line level, on the bugs that have statements.
    pub lines: ByTechnique<LineSummary>,
    /// Each technique against each reference.
    pub comparisons: Vec<HeadToHead>,
    /// Each rank that occurs, with the share of bugs that have it or a better one.
    pub distributions: ByTechnique<Vec<(f64, f64)>>,
    /// If asked for, the results of ranking with one failing test at a time.
    pub per_failing_test: ByTechnique<EffortSummary>,
    /// Wasted effort on the bugs that have several faults, if any do.
    pub many_faults: ByTechnique<ManyFaultSummary>,
    /// By project and class.
    pub breakdowns: Breakdowns,
    /// Taxonomy against fix pattern, for the bugs that are summed up.
    pub cross_table: Option<CrossTable>,
    /// The same for every bug in the catalogue.
    pub catalog_cross_table: Option<CrossTable>,
    /// Each kind of warning once. Every bug has its own in full.
    pub warnings: Vec<Warning>,
    /// The same figures, laid out for people.
    pub tables: Vec<Table>,
}

impl Evaluation {
    /// Without the skipped bugs and the tables. `named` are the techniques that were asked for by name.
    pub(super) fn of(
        level: Level,
        bugs: &[BugResult],
        catalog: &[&Labels],
        shown: ShownTechniques,
        named: &[String],
    ) -> Self {
        let reachable = bugs.iter().filter(|bug| bug.reachable).collect_vec();
        let distribution =
            |technique: &str| Some(summary::sample(&reachable, technique, |at| at.rank)?.cumulative());
        let refusals =
            named.iter().chain(&shown.techniques).unique().filter_map(|id| refusal_warning(bugs, id));
        let with_lines = reachable.iter().filter_map(|bug| bug.lines.as_ref()).collect_vec();
        let by_line = |technique: &str| Some((technique.into(), LineSummary::of(&with_lines, technique)?));
        Self {
            level,
            lines: [WHY]
                .into_iter()
                .chain(shown.techniques.iter().map(String::as_str))
                .filter_map(by_line)
                .collect(),
            bugs: bugs.into(),
            skipped: Vec::new(),
            summary: shown.each(|technique| Summary::of(&reachable, technique)),
            comparisons: HeadToHead::all(&reachable, &shown),
            distributions: shown.each(distribution),
            per_failing_test: shown.each(|technique| EffortSummary::of(&reachable, technique)),
            many_faults: shown.each(|technique| ManyFaultSummary::of(&reachable, technique)),
            breakdowns: Breakdowns::of(&reachable, &shown),
            cross_table: CrossTable::of(&reachable.iter().map(|bug| &bug.labels).collect_vec()),
            catalog_cross_table: CrossTable::of(catalog),
            warnings: refusals.chain(one_warning_per_code(bugs)).collect(),
            tables: Vec::new(),
            techniques: shown.techniques,
            references: shown.references,
        }
    }
}

fn refusal_warning(bugs: &[BugResult], technique: &str) -> Option<Warning> {
    let refusals = bugs.iter().filter_map(|bug| Some((&bug.bug, bug.refused.get(technique)?))).collect_vec();
    let (bug, why) = refusals.first()?;
    let message = format!("{technique} leaves out {}. {bug}: {why}", counted(refusals.len(), "bug"));
    Some(Warning::new(WarningCode::UnavailableTechnique, message))
}

/// One warning for each code, with the first bug's message and the number of other bugs.
fn one_warning_per_code(bugs: &[BugResult]) -> impl Iterator<Item = Warning> {
    let mut by_code = IndexMap::<_, Vec<_>>::new();
    for bug in bugs {
        for warning in bug.warnings.iter().unique_by(|warning| warning.code) {
            by_code.entry(warning.code).or_default().push((&bug.bug, &warning.message));
        }
    }
    by_code.into_iter().map(|(code, all)| {
        let (bug, message) = all[0];
        let others = if all.len() > 1 {
            format!(" (and {})", counted(all.len() - 1, "other bug"))
        } else {
            String::new()
        };
        Warning::new(code, format!("{bug}{others}: {message}"))
    })
}
