//! The user's choices of tests and code.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::line_key::{Line, LineKey};
use crate::run::{ElementId, ElementKey, Outcome, TestId, TestKey};

/// Choices that name tests and functions by their ids in one run.
#[tsify::declare]
pub type Selection = Choices<TestId, ElementId, Line>;

/// Choices that name them by key, and so hold for another run of the same suite.
#[tsify::declare]
pub type KeyedChoices = Choices<TestKey, ElementKey, LineKey>;

/// Which tests and code take part in a ranking. `T` names a test, `F` a function, and `L` a line.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", default)]
pub struct Choices<T, F, L> {
    /// Keep the tests that already failed in the baseline.
    pub ignore_baseline: bool,
    /// Globs of paths to leave out.
    pub exclude: Vec<String>,
    /// Patterns of test titles to leave out.
    pub exclude_tests: Vec<String>,
    /// If any, keep only the failing tests whose titles match one.
    pub failing: Vec<String>,
    /// If any, keep only these failing tests.
    pub focus: Vec<T>,
    /// Keep only the failing tests of this failure group, counted from 1.
    pub group: Option<u32>,
    /// The tests that the group had when it was chosen. They stay chosen when groups are renumbered.
    pub group_tests: Vec<T>,
    /// Tests to leave out.
    pub set_aside: Vec<T>,
    /// Tests to keep despite the baseline and the patterns.
    pub restored: Vec<T>,
    /// Outcomes that replace the recorded ones.
    pub outcomes: Vec<OutcomeOverride<T>>,
    /// Functions marked "not the bug". They and their statements leave the ranking.
    pub cleared_functions: Vec<F>,
    /// Files marked "not the bug".
    pub cleared_files: Vec<String>,
    /// Lines marked "not the bug". The statements that start on them leave the ranking.
    pub cleared_lines: Vec<L>,
}

/// An outcome set by the user.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, Tsify)]
pub struct OutcomeOverride<T> {
    /// Which test.
    pub test: T,
    /// What it counts as.
    pub outcome: Outcome,
}

impl<T, F, L> Default for Choices<T, F, L> {
    fn default() -> Self {
        Self {
            ignore_baseline: false,
            group: None,
            exclude: Vec::new(),
            exclude_tests: Vec::new(),
            failing: Vec::new(),
            focus: Vec::new(),
            group_tests: Vec::new(),
            set_aside: Vec::new(),
            restored: Vec::new(),
            outcomes: Vec::new(),
            cleared_functions: Vec::new(),
            cleared_files: Vec::new(),
            cleared_lines: Vec::new(),
        }
    }
}

impl<T, F, L> Choices<T, F, L> {
    /// The same choices under other names, without those that have none.
    pub fn renamed<U, G, M>(
        &self,
        test: impl Fn(&T) -> Option<U>,
        function: impl Fn(&F) -> Option<G>,
        line: impl Fn(&L) -> Option<M>,
    ) -> Choices<U, G, M> {
        let tests = |tests: &[T]| tests.iter().filter_map(&test).collect();
        let outcome =
            |set: &OutcomeOverride<T>| Some(OutcomeOverride { test: test(&set.test)?, outcome: set.outcome });
        Choices {
            ignore_baseline: self.ignore_baseline,
            exclude: self.exclude.clone(),
            exclude_tests: self.exclude_tests.clone(),
            failing: self.failing.clone(),
            focus: tests(&self.focus),
            group: self.group,
            group_tests: tests(&self.group_tests),
            set_aside: tests(&self.set_aside),
            restored: tests(&self.restored),
            outcomes: self.outcomes.iter().filter_map(outcome).collect(),
            cleared_functions: self.cleared_functions.iter().filter_map(function).collect(),
            cleared_files: self.cleared_files.clone(),
            cleared_lines: self.cleared_lines.iter().filter_map(line).collect(),
        }
    }
}

impl Selection {
    /// Whether the user has said that the bug is not in a function, or not in its file or on a line of it.
    pub fn clears(&self, function: Option<ElementId>, file: &str, line: Option<u32>) -> bool {
        function.is_some_and(|function| self.cleared_functions.contains(&function))
            || self.cleared_files.iter().any(|cleared| cleared == file)
            || self.cleared_lines.iter().any(|cleared| Some(cleared.line) == line && cleared.file == file)
    }

    /// Adds the choices made for another part of the same run. A group means nothing once there are other
    /// failures, so it is dropped.
    pub fn extend(&mut self, more: Self) {
        fn join<T: Clone + Eq + std::hash::Hash>(own: &mut Vec<T>, more: Vec<T>) {
            *own = own.drain(..).chain(more).unique().collect();
        }
        self.ignore_baseline |= more.ignore_baseline;
        (self.group, self.group_tests) = (None, Vec::new());
        join(&mut self.exclude, more.exclude);
        join(&mut self.exclude_tests, more.exclude_tests);
        join(&mut self.failing, more.failing);
        join(&mut self.focus, more.focus);
        join(&mut self.set_aside, more.set_aside);
        join(&mut self.restored, more.restored);
        join(&mut self.outcomes, more.outcomes);
        join(&mut self.cleared_functions, more.cleared_functions);
        join(&mut self.cleared_files, more.cleared_files);
        join(&mut self.cleared_lines, more.cleared_lines);
    }
}
