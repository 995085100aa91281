//! Applies a [`Selection`] to a [`Run`], as a view: nothing is copied or read again.

mod coverage;
mod derived;
mod error;
mod patterns;
mod roles;
mod spectrum;

use std::cell::OnceCell;

pub use coverage::{Coverage, Weights};
pub use error::SelectError;
pub use roles::{Role, Roles, TestTotals};
pub use spectrum::{Spectrum, Tally};

use crate::run::{Element, Level, Run, Selection};
use crate::warning::{Warning, WarningCode};
use derived::Derived;

/// A run with the current selection, and what has been worked out from the two.
#[derive(Debug)]
pub struct Analysis {
    run: Run,
    derived: Derived,
    roles: Roles,
    /// Indexed by level.
    views: [LevelView; 3],
}

/// What is cached per level until the selection changes.
#[derive(Debug, Default)]
struct LevelView {
    /// Which elements are left in, or nothing if all are.
    included: OnceCell<Option<Vec<bool>>>,
    /// Indexed by weights.
    spectra: [OnceCell<Spectrum>; 2],
}

impl Analysis {
    /// Starts with the selection that the run was saved with.
    pub fn new(run: Run) -> Result<Self, SelectError> {
        let roles = Roles::assign(&run, &run.selection)?;
        Ok(Self { run, derived: Derived::default(), roles, views: Default::default() })
    }

    /// Replaces the selection. On failure the old one stays.
    pub fn select(&mut self, selection: Selection) -> Result<(), SelectError> {
        if selection != self.run.selection {
            self.roles = Roles::assign(&self.run, &selection)?;
            self.run.selection = selection;
            self.views = Default::default();
        }
        Ok(())
    }

    /// Replaces the titles of the tests that failed in an earlier run.
    pub fn set_baseline(&mut self, failed_titles: Vec<String>) -> Result<(), SelectError> {
        self.run.baseline = Some(failed_titles);
        self.roles = Roles::assign(&self.run, &self.run.selection)?;
        self.views = Default::default();
        Ok(())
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
