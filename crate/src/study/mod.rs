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
mod known_bugs;
mod lines;
mod measure;
mod names;
mod plan;
mod statistics;
mod summary;
mod table;
mod tables;
mod wilcoxon;

pub use bug::BugResult;
pub use catalog::CatalogEntry;
pub use dataset::dataset_row;
pub use error::StudyError;
pub use evaluation::{Evaluation, SkippedBug};
pub use known_bugs::{KnownBugs, ReferenceKind};
pub use names::bug_in_file;
pub use plan::{ShownTechniques, StudyPlan};
pub use table::Table;
pub use tables::{TableFormat, export_tables};

use crate::case::Analysis;

const USUAL_REFERENCE: &str = "ochiai";

#[derive(Debug)]
pub struct Study {
    /// What is known of the bugs apart from their runs.
    pub known_bugs: KnownBugs,
    /// With `all` and the defaults expanded.
    plan: StudyPlan,
    /// The techniques that were asked for by name. A bug that lacks their data gets a warning.
    named: Vec<String>,
    bugs: Vec<BugResult>,
    skipped: Vec<SkippedBug>,
}

impl Study {
    /// Fails if a technique does not exist, before any bug is loaded.
    pub fn new(mut plan: StudyPlan) -> Result<Self, StudyError> {
        let named = plan.complete()?;
        Ok(Self { known_bugs: KnownBugs::default(), plan, named, bugs: Vec::new(), skipped: Vec::new() })
    }

    /// Marks a bug's faults in its run and measures it, or notes why it cannot be.
    pub fn add(&mut self, bug: &str, analysis: &mut Analysis) {
        if self.bugs.iter().any(|other| other.bug == bug) {
            return self.skip(bug, "An earlier input has the same name. Rename one of them.".into());
        }
        match BugResult::measure(bug, analysis, &self.known_bugs, &self.plan) {
            Ok(result) => self.bugs.push(result),
            Err(reason) => self.skip(bug, reason),
        }
    }

    /// Only marks a bug's faults in its run.
    pub fn mark(&self, bug: &str, analysis: &mut Analysis) {
        self.known_bugs.mark(bug, analysis);
    }

    /// Notes a bug that cannot be studied.
    pub fn skip(&mut self, bug: &str, reason: String) {
        self.skipped.push(SkippedBug { bug: bug.into(), reason });
    }

    /// Sums up the bugs added so far.
    pub fn evaluation(&self, shown: ShownTechniques) -> Evaluation {
        let shown = self.with_defaults(shown);
        let catalog: Vec<_> = self.known_bugs.catalog().map(|entry| &entry.labels).collect();
        let mut evaluation =
            Evaluation::of(self.plan.ranking.level, &self.bugs, &catalog, shown, &self.named);
        evaluation.skipped.clone_from(&self.skipped);
        evaluation.tables = tables::of(&evaluation);
        evaluation
    }

    fn with_defaults(
        &self,
        ShownTechniques { mut techniques, mut references }: ShownTechniques,
    ) -> ShownTechniques {
        if techniques.is_empty() {
            techniques.clone_from(&self.plan.techniques);
        }
        techniques.retain(|technique| self.bugs.iter().any(|bug| bug.ranks.contains_key(technique)));
        if references.is_empty() {
            references.clone_from(&self.plan.references);
        }
        if references.is_empty() {
            references
                .extend(techniques.iter().find(|id| *id == USUAL_REFERENCE).or(techniques.first()).cloned());
        }
        ShownTechniques { techniques, references }
    }
}

#[cfg(test)]
mod tests;
