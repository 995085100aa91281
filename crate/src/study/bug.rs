//! Measures one bug under every technique of a study.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;

use super::catalog::Labels;
use super::known_bugs::{KnownBugs, Marks, ReferenceKind};
use super::lines::LineRanks;
use super::measure::Measure;
use super::plan::{ByTechnique, StudyPlan};
use crate::case::{Analysis, Selection, TestTotals};
use crate::ranking;
use crate::run::{Element, ElementId, TestId};
use crate::warning::{Warning, WarningCode};

/// How the techniques did on one bug.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BugResult {
    pub bug: String,
    /// Whether a failing test runs a faulty element. If none does, the bug is in no summary.
    pub reachable: bool,
    /// The best rank of its faulty elements.
    pub ranks: ByTechnique<f64>,
    pub measures: ByTechnique<Measure>,
    /// Its results at line level, if the run has statements.
    pub lines: Option<LineRanks>,
    /// Why techniques could not rank it.
    pub refused: ByTechnique<String>,
    pub labels: Labels,
    pub faults: Vec<Element>,
    /// Which kind of file says where they are. Nothing if the run itself does.
    pub fault_source: Option<ReferenceKind>,
    pub tests: TestTotals,
    /// If asked for, a ranking for each failing test that runs a faulty element.
    pub per_failing_test: Vec<SingleFailure>,
    pub warnings: Vec<Warning>,
}

/// The result of ranking with one failing test and the passing ones.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SingleFailure {
    pub test: String,
    /// The non-faulty elements that are inspected first.
    pub wasted_effort: ByTechnique<f64>,
}

impl BugResult {
    /// The error is the reason for skipping the bug.
    pub(super) fn measure(
        bug: &str,
        analysis: &mut Analysis,
        known_bugs: &KnownBugs,
        plan: &StudyPlan,
    ) -> Result<Self, String> {
        let level = plan.ranking.level;
        let Marks { source: fault_source, lines, problem } = known_bugs.mark(bug, analysis);
        let coverage = analysis.coverage_with_reads(level).map_err(|error| error.to_string())?;
        analysis.require_failure(&coverage).map_err(|error| error.to_string())?;
        let faults = analysis.faults(level);
        if faults.is_empty() {
            let hint = problem.unwrap_or_else(|| match fault_source {
                Some(_) => "The places that are given hold none.".into(),
                None => format!(
                    "Give a catalogue or a table of faults that lists \"{bug}\", or its fix as {bug}.diff."
                ),
            });
            return Err(format!("No faulty {level} is known. {hint}"));
        }
        let reaches = |&test: &TestId| coverage.row(test).elements().any(|element| faults.contains(&element));
        let reaching = coverage.failing().iter().copied().filter(reaches).collect_vec();
        let mut reached = analysis.separate_faults(level);
        reached.retain(|fault| fault.iter().any(|&element| coverage.hits(element).ef > 0));
        let mut result = Self {
            bug: bug.into(),
            reachable: !reaching.is_empty(),
            ranks: ByTechnique::default(),
            measures: ByTechnique::default(),
            lines: LineRanks::of(analysis, &lines, plan),
            refused: ByTechnique::default(),
            labels: known_bugs.labels(bug),
            faults: faults
                .iter()
                .filter_map(|&id| analysis.elements(level).get(id as usize))
                .cloned()
                .collect(),
            fault_source,
            tests: analysis.roles().totals(),
            per_failing_test: Vec::new(),
            warnings: analysis.warnings(),
        };
        result.warnings.extend(problem.map(|message| Warning::new(WarningCode::UnmatchedFault, message)));
        result.rank_all(analysis, plan, &reached)?;
        if plan.per_failing_test {
            result.rank_singly(analysis, plan, &reaching)?;
        }
        Ok(result)
    }

    fn rank_all(
        &mut self,
        analysis: &Analysis,
        plan: &StudyPlan,
        faults: &[BTreeSet<ElementId>],
    ) -> Result<(), String> {
        for technique in &plan.techniques {
            match ranking::rank(analysis, &plan.options_for(technique)) {
                Ok(ranking) => {
                    let measure = Measure::of(&ranking, analysis, faults).ok_or_else(|| {
                        format!("Every faulty {} is left out of the ranking.", ranking.level)
                    })?;
                    self.ranks.insert(technique.clone(), measure.rank);
                    self.measures.insert(technique.clone(), measure);
                    self.warnings.extend(ranking.warnings.iter().cloned());
                }
                Err(error) => _ = self.refused.insert(technique.clone(), error.to_string()),
            }
        }
        self.warnings = self.warnings.drain(..).unique_by(|warning| warning.message.clone()).collect();
        match self.refused.first() {
            Some((_, reason)) if self.ranks.is_empty() => Err(reason.clone()),
            _ => Ok(()),
        }
    }

    /// Ranks once for each of these failing tests, as Laghari et al. (2015) do.
    fn rank_singly(
        &mut self,
        analysis: &mut Analysis,
        plan: &StudyPlan,
        tests: &[TestId],
    ) -> Result<(), String> {
        let whole = analysis.selection().clone();
        for &test in tests {
            let alone =
                Selection { focus: vec![test], group: None, group_tests: Vec::new(), ..whole.clone() };
            analysis.select(alone).map_err(|error| error.to_string())?;
            let wasted = |technique: &String| {
                let ranking = ranking::rank(analysis, &plan.options_for(technique)).ok()?;
                Some((technique.clone(), Measure::of(&ranking, analysis, &[])?.wasted_effort))
            };
            let wasted_effort = self.ranks.keys().filter_map(wasted).collect();
            let test = analysis.run().tests[test as usize].name.clone();
            self.per_failing_test.push(SingleFailure { test, wasted_effort });
        }
        analysis.select(whole).map_err(|error| error.to_string())
    }
}
