//! Compares techniques on many bugs whose faults are known.
//!
//! A [`Study`] first learns about the bugs from catalogues, tables and diffs. Each bug's run is then measured
//! under every technique and can be dropped, so only one need be in memory. An [`Evaluation`] sums them up.

mod breakdown;
mod bug;
mod catalog;
mod classes;
mod dataset;
mod error;
mod evaluation;
mod knowledge;
mod lists;
mod measure;
mod names;
mod statistics;
mod summary;
mod tables;
mod wilcoxon;

use serde::Deserialize;
use tsify::Tsify;

pub use bug::BugResult;
pub use catalog::CatalogEntry;
pub use dataset::dataset_row;
pub use error::StudyError;
pub use evaluation::{Contest, Evaluation, SkippedBug};
pub use knowledge::{Knowledge, ReferenceKind};
pub use names::bug_in_file;
pub use tables::{Table, TableFormat, export_tables};

use crate::case::Analysis;
use crate::ranking::RankOptions;
use crate::ranking::{Method, catalogue};
use crate::technique::COMBINED;

/// Stands for every technique that a bug has the data for.
const ALL: &str = "all";
/// The BugsJS study's three, which join the default technique when none is asked for.
const CLASSICS: [&str; 3] = ["tarantula", "ochiai", "dstar"];

/// What is measured for each bug.
#[derive(Debug, Clone, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", default)]
pub struct StudyPlan {
    /// Technique ids, or `all`.
    pub techniques: Vec<String>,
    /// The techniques that the others are compared with. They are measured too.
    pub references: Vec<String>,
    /// Also rank once for each failing test alone.
    pub per_failing_test: bool,
    /// How to rank, the technique aside.
    pub ranking: RankOptions,
}

/// A study in progress.
#[derive(Debug)]
pub struct Study {
    /// What is known of the bugs apart from their runs.
    pub knowledge: Knowledge,
    /// With every technique spelled out.
    plan: StudyPlan,
    /// The techniques that were named, so that their absence deserves a warning.
    wanted: Vec<String>,
    bugs: Vec<BugResult>,
    skipped: Vec<SkippedBug>,
}

impl Study {
    /// Fails if a technique does not exist, so that no bug is loaded in vain.
    pub fn new(mut plan: StudyPlan) -> Result<Self, StudyError> {
        if plan.techniques.is_empty() {
            plan.techniques = [COMBINED].into_iter().chain(CLASSICS).map(String::from).collect();
        }
        let (mut techniques, mut wanted) = (Vec::new(), Vec::new());
        for id in &mut plan.references {
            *id = canonical(id)?;
        }
        for id in plan.techniques.iter().chain(&plan.references) {
            if id == ALL {
                techniques.extend(catalogue(None, plan.ranking.level).into_iter().map(|info| info.id));
            } else {
                wanted.push(canonical(id)?);
                techniques.extend(wanted.last().cloned());
            }
        }
        plan.techniques = lists::distinct(techniques);
        Ok(Self { knowledge: Knowledge::default(), plan, wanted, bugs: Vec::new(), skipped: Vec::new() })
    }

    /// Marks a bug's faults in its run and measures it, or notes why it cannot be.
    pub fn add(&mut self, bug: &str, analysis: &mut Analysis) {
        if self.bugs.iter().any(|other| other.bug == bug) {
            return self.skip(bug, "An earlier input has the same name. Rename one of them.".into());
        }
        match BugResult::measure(bug, analysis, &self.knowledge, &self.plan) {
            Ok(result) => self.bugs.push(result),
            Err(reason) => self.skip(bug, reason),
        }
    }

    /// Only marks a bug's faults in its run.
    pub fn mark(&self, bug: &str, analysis: &mut Analysis) {
        self.knowledge.mark(bug, analysis);
    }

    /// Notes a bug that cannot be studied.
    pub fn skip(&mut self, bug: &str, reason: String) {
        self.skipped.push(SkippedBug { bug: bug.into(), reason });
    }
}

fn canonical(id: &str) -> Result<String, StudyError> {
    Ok(Method::new(id)?.to_string())
}

#[cfg(test)]
mod tests;
