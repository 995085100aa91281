//! Applies a [`Selection`] to a [`Run`], as a view: nothing is copied or read again.

mod coverage;
mod derived;
mod error;
mod groups;
mod patterns;
mod roles;
mod spectrum;
pub(crate) mod words;

use std::cell::OnceCell;

pub use coverage::{Coverage, Weights};
pub use error::SelectError;
pub use groups::FailureGroup;
pub use roles::{Role, Roles, TestTotals};
pub use spectrum::{Spectrum, Tally};

use crate::run::{Element, ElementId, Level, Run, Selection};
use crate::warning::{Warning, WarningCode};
use derived::Derived;
use spectrum::SpectrumCache;

/// A run with the current selection, and what has been worked out from the two.
#[derive(Debug)]
pub struct Analysis {
    run: Run,
    derived: Derived,
    roles: Roles,
    /// Indexed by level.
    views: [LevelView; 3],
    groups: OnceCell<Vec<FailureGroup>>,
}

/// What is cached per level until the selection changes.
#[derive(Debug, Default)]
struct LevelView {
    /// Which elements are left in, or nothing if all are.
    included: OnceCell<Option<Vec<bool>>>,
    /// Indexed by weights.
    spectra: [SpectrumCache; 2],
}

impl Analysis {
    /// Starts with the selection that the run was saved with.
    pub fn new(run: Run) -> Result<Self, SelectError> {
        let (derived, roles, views, groups) = Default::default();
        let mut analysis = Self { run, derived, roles, views, groups };
        match analysis.apply_selection() {
            // Groups are worked out anew, so a saved number may be gone. That must not lock the run away.
            Err(error @ SelectError::UnknownGroup { .. }) => {
                analysis.run.selection.group = None;
                let message = format!("{error} All failing tests are selected instead.");
                analysis.run.warnings.push(Warning::new(WarningCode::UnmatchedPattern, message));
            }
            applied => applied?,
        }
        Ok(analysis)
    }

    /// Replaces the selection. On failure the old one stays.
    pub fn select(&mut self, selection: Selection) -> Result<(), SelectError> {
        if selection == self.run.selection {
            return Ok(());
        }
        let old = std::mem::replace(&mut self.run.selection, selection);
        if old.exclude != self.run.selection.exclude {
            self.views = Default::default();
        }
        self.apply_selection().or_else(|error| self.select(old).and(Err(error)))
    }

    /// Replaces the titles of the tests that failed in an earlier run. That renumbers the failure groups, so
    /// none stays selected.
    pub fn set_baseline(&mut self, failed_titles: Vec<String>) -> Result<(), SelectError> {
        if self.run.baseline.as_ref() != Some(&failed_titles) {
            self.run.baseline = Some(failed_titles);
            self.run.selection.group = None;
        }
        self.apply_selection()
    }

    fn apply_selection(&mut self) -> Result<(), SelectError> {
        let roles = Roles::assign(&self.run, &self.run.selection)?;
        self.forget_tallies(roles.passing() != self.roles.passing());
        self.roles = roles;
        self.groups.take();
        if let Some(group) = self.run.selection.group {
            let chosen = self.groups().iter().find(|candidate| candidate.group == group);
            let tests =
                chosen.ok_or(SelectError::UnknownGroup { group, count: self.groups().len() })?.tests.clone();
            self.roles.narrow_to(&tests);
            self.forget_tallies(false);
        }
        Ok(())
    }

    /// Passing tests are most of the matrix, and most changes leave them alone.
    fn forget_tallies(&mut self, passing_too: bool) {
        self.views.iter_mut().flat_map(|view| &mut view.spectra).for_each(|cache| cache.forget(passing_too));
    }

    /// The failing tests by likely cause, as they are before [`Selection::group`] picks one group.
    pub fn groups(&self) -> &[FailureGroup] {
        self.groups.get_or_init(|| {
            let level =
                if self.run.functions.elements.is_empty() { Level::Statement } else { Level::Function };
            let coverage = self.coverage(level, Weights::Calls);
            coverage.map(|coverage| groups::failure_groups(&coverage)).unwrap_or_default()
        })
    }

    /// The file, as an element, that holds a function.
    pub fn file_of(&self, function: ElementId) -> Option<ElementId> {
        self.derived.files(&self.run).of_function(function)
    }

    /// Replaces the functions and statements that are known to be faulty.
    pub fn set_faults(&mut self, functions: Vec<u32>, statements: Vec<u32>) {
        self.run.functions.faults = functions;
        self.run.statements.faults = statements;
    }

    /// The run, whose `selection` is the current one.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// The part that each test plays.
    pub fn roles(&self) -> &Roles {
        &self.roles
    }

    /// Every element of a level, excluded ones too.
    pub fn elements(&self, level: Level) -> &[Element] {
        match level {
            Level::Function => &self.run.functions.elements,
            Level::Statement => &self.run.statements.elements,
            Level::File => &self.derived.files(&self.run).elements,
        }
    }

    /// The elements of a level that are known to be faulty.
    pub fn faults(&self, level: Level) -> Vec<u32> {
        match level {
            Level::Function => self.run.functions.faults.clone(),
            Level::Statement => self.run.statements.faults.clone(),
            Level::File => self.derived.files(&self.run).containing(&self.run.functions.faults),
        }
    }

    /// The weights that count techniques use when none are asked for.
    pub fn default_weights(&self, level: Level) -> Weights {
        if self.run.stacks.is_some() && level != Level::Statement { Weights::Stacks } else { Weights::Calls }
    }

    /// The selected part of one level's matrix.
    pub fn coverage(&self, level: Level, weights: Weights) -> Result<Coverage<'_>, SelectError> {
        let matrix = self.derived.matrix(&self.run, level, weights)?;
        Ok(Coverage::new(self, level, weights, matrix))
    }

    /// Fails, naming the cause, unless some selected failing test covers something at this level.
    pub fn require_failure(&self, level: Level) -> Result<(), SelectError> {
        let coverage = self.coverage(level, Weights::Calls)?;
        if coverage.failing().iter().any(|&test| !coverage.row(test).is_empty()) {
            return Ok(());
        }
        Err(SelectError::why_no_failure(&self.run, &self.roles))
    }

    /// The run's warnings, then the selection's.
    pub fn warnings(&self) -> Vec<Warning> {
        let unmatched = self.run.selection.exclude.iter().filter_map(|glob| {
            let matched =
                self.elements(Level::File).iter().any(|file| patterns::path_matches(glob, file.path()));
            let message = format!("No path matches \"{glob}\".");
            (!matched).then(|| Warning::new(WarningCode::UnmatchedPattern, message))
        });
        self.run.warnings.iter().chain(self.roles.warnings()).cloned().chain(unmatched).collect()
    }
}

#[cfg(test)]
mod tests;
