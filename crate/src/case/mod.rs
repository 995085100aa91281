//! The question that is asked of a run. A [`Case`] holds it, and an [`Analysis`] is the view of the run that it gives.

mod analysis;
mod baseline;
mod change;
mod choices;
mod circumstances;
mod coverage;
mod derived;
mod error;
mod experiments;
pub mod faults;
mod hits;
mod line_key;
mod roles;
mod spectrum;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use analysis::Analysis;
pub use baseline::{Baseline, EarlierFailure};
pub use change::{Change, ChangedFile, ChangedLines};
pub use choices::{Choices, KeyedChoices, OutcomeOverride, Selection};
pub use circumstances::{
    AlteredState, Circumstances, Dependency, Excerpt, ImportedValue, LoadError, TestCode, Variable,
};
pub use coverage::{Coverage, Covering, Weights};
pub use error::SelectError;
pub use experiments::{
    AlsoRan, AlteredVariable, Call, Effect, EffectKind, Experiments, Obstacle, Rerun, Span, Step, Trial,
    Unusual, Values,
};
pub use faults::Faults;
pub use hits::Hits;
pub use line_key::{Line, LineKey};
pub use roles::{Role, Roles, TestTotals};
pub use spectrum::{Spectrum, Tally, fingerprint};

use crate::run::Run;

/// A run with all else that is known about its failures. A run file holds exactly this.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// What the tests did.
    pub run: Run,
    /// What an earlier run showed.
    pub baseline: Option<Baseline>,
    /// What was edited since the code last worked.
    pub change: Option<Change>,
    /// What came of running the failing tests again.
    pub experiments: Option<Experiments>,
    /// What the project's files showed about the failures.
    pub circumstances: Circumstances,
    /// Where the bug is known to be.
    pub faults: Faults,
    /// The user's choices.
    pub selection: Selection,
    /// How the page showed the case when it was saved. The engine only keeps it.
    pub view: BTreeMap<String, String>,
}

impl Case {
    /// Replaces the change, and gives the old one. What came of undoing that says nothing about another.
    pub fn set_change(&mut self, change: Option<Change>) -> Option<Change> {
        if change.as_ref().map(|it| &it.files) != self.change.as_ref().map(|it| &it.files) {
            self.experiments.iter_mut().for_each(|it| it.trials.retain(|trial| !trial.is_undo()));
        }
        std::mem::replace(&mut self.change, change)
    }
}

impl From<Run> for Case {
    fn from(run: Run) -> Self {
        Self { run, ..Self::default() }
    }
}

#[cfg(test)]
mod tests;
