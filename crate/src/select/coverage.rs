//! What techniques read: the selected tests and elements of one matrix.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Analysis, Spectrum, patterns};
use crate::run::{Element, ElementId, Level, Matrix, Row, TestId};

/// What the counts in a matrix count.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Weights {
    /// How often an element ran.
    Calls,
    /// How often it occurs in a test's unique deepest call stacks.
    Stacks,
}

/// One level's matrix as the selection leaves it.
#[derive(Debug, Clone, Copy)]
pub struct Coverage<'a> {
    analysis: &'a Analysis,
    level: Level,
    weights: Weights,
    matrix: &'a Matrix,
    included: Option<&'a [bool]>,
}

impl<'a> Coverage<'a> {
    pub(super) fn new(analysis: &'a Analysis, level: Level, weights: Weights, matrix: &'a Matrix) -> Self {
        let included = analysis.views[level as usize]
            .included
            .get_or_init(|| not_excluded(analysis.elements(level), &analysis.run.selection.exclude));
        Self { analysis, level, weights, matrix, included: included.as_deref() }
    }

    /// The run and selection behind this view.
    pub fn analysis(&self) -> &'a Analysis {
        self.analysis
    }

    /// What the elements are.
    pub fn level(&self) -> Level {
        self.level
    }

    /// What the counts count.
    pub fn weights(&self) -> Weights {
        self.weights
    }

    /// F, the failing tests.
    pub fn failing(&self) -> &'a [TestId] {
        self.analysis.roles.failing()
    }

    /// P, the passing tests.
    pub fn passing(&self) -> &'a [TestId] {
        self.analysis.roles.passing()
    }

    /// Every element of the level, indexed by id, excluded ones too.
    pub fn elements(&self) -> &'a [Element] {
        self.analysis.elements(self.level)
    }

    /// M, the elements that are not excluded, unexecuted ones too.
    pub fn included(&self) -> impl Iterator<Item = ElementId> + use<'a> {
        let this = *self;
        (0..self.elements().len() as ElementId).filter(move |&element| this.includes(element))
    }

    /// The elements of M that the user has not marked "not the bug".
    pub fn suspects(&self) -> impl Iterator<Item = ElementId> + use<'a> {
        let (level, elements, selection) = (self.level, self.elements(), &self.analysis.run.selection);
        self.included().filter(move |&id| {
            let element = &elements[id as usize];
            let function = match level {
                Level::Function => Some(id),
                Level::Statement => element.parent,
                Level::File => None,
            };
            !function.is_some_and(|function| selection.cleared_functions.contains(&function))
                && !selection.cleared_files.iter().any(|file| file == element.path())
        })
    }

    /// A test's counts, with those of its shared rows and without excluded elements.
    pub fn row(&self, test: TestId) -> Cow<'a, Row> {
        let parts = || self.matrix.parts(&self.analysis.run, test).filter(|row| !row.is_empty());
        let mut first_two = parts();
        match (first_two.next(), first_two.next(), self.included) {
            (Some(only), None, None) => Cow::Borrowed(only),
            _ => Cow::Owned(parts().flat_map(Row::iter).filter(|cell| self.includes(cell.0)).collect()),
        }
    }

    /// One cell of [`Self::row`], without building the row.
    pub fn count(&self, test: TestId, element: ElementId) -> u64 {
        let parts = self.matrix.parts(&self.analysis.run, test).filter(|_| self.includes(element));
        parts.fold(0, |sum, row| sum.saturating_add(row.count(element)))
    }

    /// The sums over F and P for every element, computed once per selection.
    pub fn spectrum(&self) -> &'a Spectrum {
        self.analysis.views[self.level as usize].spectra[self.weights as usize].get(self)
    }

    /// Whether an element is in M.
    pub fn includes(&self, element: ElementId) -> bool {
        self.included.is_none_or(|included| included.get(element as usize) == Some(&true))
    }
}

fn not_excluded(elements: &[Element], globs: &[String]) -> Option<Vec<bool>> {
    if globs.is_empty() {
        return None;
    }
    let mut verdicts = FxHashMap::default();
    let is_kept = |path: &&str| !globs.iter().any(|glob| patterns::path_matches(glob, path));
    Some(elements.iter().map(|element| *verdicts.entry(element.path()).or_insert_with_key(is_kept)).collect())
}
