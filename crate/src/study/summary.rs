//! Sums up a set of bugs: each technique alone, and against a reference.

use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;

use super::bug::BugResult;
use super::measure::{FaultEfforts, Measure};
use super::plan::ShownTechniques;
use super::statistics::Sample;
use super::wilcoxon;

/// How one technique did.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// How many bugs it ranked.
    pub bugs: usize,
    pub mean_rank: f64,
    pub median_rank: f64,
    pub top1: usize,
    pub top3: usize,
    pub top5: usize,
    pub top10: usize,
    /// The mean of rank over the number of elements.
    pub mean_exam: f64,
    /// The mean number of non-faulty elements that are inspected first.
    pub mean_wasted_effort: f64,
    /// The same, weighted by statements.
    pub mean_wasted_statements: f64,
}

/// One technique against another, on the bugs that both ranked.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HeadToHead {
    pub technique: String,
    /// What it is compared with.
    pub reference: String,
    /// Bugs that it ranks better.
    pub wins: usize,
    /// Bugs that it ranks worse.
    pub losses: usize,
    /// Bugs that it ranks the same.
    pub ties: usize,
    /// Bugs in its Top-5 and not in the reference's.
    pub entered_top5: usize,
    /// Bugs in the reference's Top-5 and not in its own.
    pub left_top5: usize,
    /// From a two-sided Wilcoxon signed-rank test of the ranks, where that is defined.
    pub p_value: Option<f64>,
}

/// Wasted effort over the rankings that have one failing test each.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct EffortSummary {
    pub rankings: usize,
    pub mean_wasted_effort: f64,
    /// The sample standard deviation, given two rankings or more.
    pub deviation: Option<f64>,
    pub median_wasted_effort: f64,
}

/// Mean wasted effort over the bugs that have several faults.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct ManyFaultSummary {
    /// How many such bugs the technique ranked.
    pub bugs: usize,
    /// To the fault that is found first.
    pub first: f64,
    /// To the median fault.
    pub median: f64,
    /// To the fault that is found last.
    pub last: f64,
}

pub fn sample(bugs: &[&BugResult], technique: &str, metric: fn(&Measure) -> f64) -> Option<Sample> {
    Sample::of(bugs.iter().filter_map(|bug| bug.measures.get(technique)).map(metric))
}

impl Summary {
    pub(super) fn of(bugs: &[&BugResult], technique: &str) -> Option<Self> {
        let ranks = sample(bugs, technique, |measure| measure.rank)?;
        Some(Self {
            bugs: ranks.count(),
            mean_rank: ranks.mean(),
            median_rank: ranks.median(),
            top1: ranks.count_up_to(1.0),
            top3: ranks.count_up_to(3.0),
            top5: ranks.count_up_to(5.0),
            top10: ranks.count_up_to(10.0),
            mean_exam: sample(bugs, technique, |measure| measure.exam)?.mean(),
            mean_wasted_effort: sample(bugs, technique, |measure| measure.wasted_effort)?.mean(),
            mean_wasted_statements: sample(bugs, technique, |measure| measure.wasted_statements)?.mean(),
        })
    }
}

impl HeadToHead {
    /// Each technique against each reference.
    pub(super) fn all(bugs: &[&BugResult], shown: &ShownTechniques) -> Vec<Self> {
        let pairs = shown.references.iter().cartesian_product(&shown.techniques);
        pairs.filter_map(|(reference, technique)| Self::of(bugs, technique, reference)).collect()
    }

    fn of(bugs: &[&BugResult], technique: &str, reference: &str) -> Option<Self> {
        let pair = |bug: &&BugResult| Some((*bug.ranks.get(technique)?, *bug.ranks.get(reference)?));
        let pairs: Vec<_> = bugs.iter().filter_map(pair).collect();
        let count =
            |holds: fn(f64, f64) -> bool| pairs.iter().filter(|&&(own, other)| holds(own, other)).count();
        (technique != reference && !pairs.is_empty()).then(|| Self {
            technique: technique.into(),
            reference: reference.into(),
            wins: count(|own, other| own < other),
            losses: count(|own, other| own > other),
            ties: count(|own, other| own == other),
            entered_top5: count(|own, other| own <= 5.0 && other > 5.0),
            left_top5: count(|own, other| own > 5.0 && other <= 5.0),
            p_value: wilcoxon::p_value(&pairs.iter().map(|(own, other)| own - other).collect::<Vec<_>>()),
        })
    }
}

impl EffortSummary {
    pub(super) fn of(bugs: &[&BugResult], technique: &str) -> Option<Self> {
        let rankings = bugs.iter().flat_map(|bug| &bug.per_failing_test);
        let efforts =
            Sample::of(rankings.filter_map(|ranking| ranking.wasted_effort.get(technique).copied()))?;
        Some(Self {
            rankings: efforts.count(),
            mean_wasted_effort: efforts.mean(),
            deviation: efforts.deviation(),
            median_wasted_effort: efforts.median(),
        })
    }
}

impl ManyFaultSummary {
    pub(super) fn of(bugs: &[&BugResult], technique: &str) -> Option<Self> {
        let efforts = bugs.iter().filter_map(|bug| bug.measures.get(technique)?.many_faults).collect_vec();
        let mean =
            |of: fn(&FaultEfforts) -> f64| Sample::of(efforts.iter().map(of)).map(|sample| sample.mean());
        Some(Self {
            bugs: efforts.len(),
            first: mean(|it| it.first)?,
            median: mean(|it| it.median)?,
            last: mean(|it| it.last)?,
        })
    }
}
