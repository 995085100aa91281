//! The outcome of a study.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::breakdown::{Breakdowns, CrossTable};
use super::lists::{ByTechnique, distinct, slot};
use super::summary::{self, EffortSummary, HeadToHead, Summary};
use super::tables::{self, Table};
use super::{BugResult, Study};
use crate::run::Level;
use crate::warning::{Warning, WarningCode};
use crate::wording::counted;

const USUAL_REFERENCE: &str = "ochiai";

/// Which of the measured techniques are shown.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, Tsify)]
#[serde(default)]
pub struct Contest {
    /// By default, all that were measured.
    pub techniques: Vec<String>,
    /// By default the plan's, else Ochiai if it is shown, else the first technique.
    pub references: Vec<String>,
}

/// A bug that could not be studied.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Tsify)]
pub struct SkippedBug {
    /// Its name.
    pub bug: String,
    /// For people.
    pub reason: String,
}

/// How techniques did on a set of bugs. Only reachable bugs are summed up.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Evaluation {
    /// What was ranked.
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
    /// Each technique against each reference.
    pub comparisons: Vec<HeadToHead>,
    /// Each rank that occurs, with the share of bugs that have it or a better one.
    pub distributions: ByTechnique<Vec<(f64, f64)>>,
    /// If asked for, the results of ranking with one failing test at a time.
    pub per_failing_test: ByTechnique<EffortSummary>,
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

impl Contest {
    pub(super) fn each<T>(&self, value: impl Fn(&str) -> Option<T>) -> ByTechnique<T> {
        let entry = |technique: &String| Some((technique.clone(), value(technique)?));
        ByTechnique(self.techniques.iter().filter_map(entry).collect())
    }

    pub(super) fn comparisons(&self, bugs: &[&BugResult]) -> Vec<HeadToHead> {
        let pairs = self.references.iter().cartesian_product(&self.techniques);
        pairs.filter_map(|(reference, technique)| HeadToHead::of(bugs, technique, reference)).collect()
    }
}

impl Study {
    /// Sums up the bugs added so far.
    pub fn evaluation(&self, contest: Contest) -> Evaluation {
        let contest = self.completed(contest);
        let reachable = self.bugs.iter().filter(|bug| bug.reachable).collect_vec();
        let distribution =
            |technique: &str| Some(summary::sample(&reachable, technique, |at| at.rank)?.cumulative());
        let catalog = self.knowledge.catalog().into_iter().map(|entry| &entry.labels).collect_vec();
        let mut evaluation = Evaluation {
            level: self.plan.ranking.level,
            bugs: self.bugs.clone(),
            skipped: self.skipped.clone(),
            summary: contest.each(|technique| Summary::of(&reachable, technique)),
            comparisons: contest.comparisons(&reachable),
            distributions: contest.each(distribution),
            per_failing_test: contest.each(|technique| EffortSummary::of(&reachable, technique)),
            breakdowns: Breakdowns::of(&reachable, &contest),
            cross_table: CrossTable::of(&reachable.iter().map(|bug| &bug.labels).collect_vec()),
            catalog_cross_table: CrossTable::of(&catalog),
            warnings: self.warnings(&contest),
            tables: Vec::new(),
            techniques: contest.techniques,
            references: contest.references,
        };
        evaluation.tables = tables::of(&evaluation);
        evaluation
    }

    fn completed(&self, Contest { mut techniques, mut references }: Contest) -> Contest {
        if techniques.is_empty() {
            techniques.clone_from(&self.plan.techniques);
        }
        techniques.retain(|technique| self.bugs.iter().any(|bug| bug.ranks.get(technique).is_some()));
        if references.is_empty() {
            references = distinct(self.plan.references.clone());
        }
        if references.is_empty() {
            references
                .extend(techniques.iter().find(|id| *id == USUAL_REFERENCE).or(techniques.first()).cloned());
        }
        Contest { techniques, references }
    }

    fn warnings(&self, contest: &Contest) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for technique in distinct(self.wanted.iter().chain(&contest.techniques)) {
            let refusals = self
                .bugs
                .iter()
                .filter_map(|bug| Some((&bug.bug, bug.refused.get(technique)?)))
                .collect_vec();
            warnings.extend(refusals.first().map(|(bug, why)| {
                let message =
                    format!("{technique} leaves out {}. {bug}: {why}", counted(refusals.len(), "bug"));
                Warning::new(WarningCode::UnavailableTechnique, message)
            }));
        }
        let mut by_code: Vec<(_, Vec<_>)> = Vec::new();
        for bug in &self.bugs {
            bug.warnings
                .iter()
                .for_each(|warning| slot(&mut by_code, warning.code).push((&bug.bug, &warning.message)));
        }
        warnings.extend(by_code.into_iter().map(|(code, mut all)| {
            all.dedup_by_key(|(bug, _)| *bug);
            let (bug, message) = all[0];
            let others = if all.len() > 1 {
                format!(" (and {})", counted(all.len() - 1, "other bug"))
            } else {
                String::new()
            };
            Warning::new(code, format!("{bug}{others}: {message}"))
        }));
        warnings
    }
}
