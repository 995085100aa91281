//! What techniques read: the selected tests and elements of one matrix.

use std::borrow::Cow;
use std::cell::OnceCell;

use enum_map::Enum;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Case;
use super::hits::Hits;
use super::roles::Roles;
use super::spectrum::{Spectrum, SpectrumCache};
use crate::run::{Element, ElementId, LayerKind, Level, Matrix, Row, Run, TestId};
use crate::source::globs::path_matches;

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

/// The tests that ran an element.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Covering {
    /// Those that count as failing.
    pub failing: Vec<TestId>,
    /// Those that count as passing.
    pub passing: Vec<TestId>,
    /// Whether it also ran outside every test, as while modules loaded.
    pub at_load: bool,
}

/// Which matrix is meant.
#[derive(Debug, Clone, Copy)]
pub enum Scope {
    Level(Level, Weights),
    WithReads(Level),
    Layer(LayerKind),
}

impl Scope {
    pub const COUNT: usize = 9 + LayerKind::LENGTH;

    pub fn index(self) -> usize {
        match self {
            Self::Level(level, weights) => 3 * weights as usize + level as usize,
            Self::WithReads(level) => 6 + level as usize,
            Self::Layer(layer) => 9 + layer as usize,
        }
    }
}

/// A matrix with the elements of its columns.
#[derive(Debug, Clone, Copy)]
pub struct Table<'a> {
    pub elements: &'a [Element],
    /// How many of the elements take part. Those after them are modules, which published techniques do not know.
    pub ranked: usize,
    pub matrix: &'a Matrix,
}

/// What is kept for each scope until the selection changes.
#[derive(Debug, Default)]
pub struct Coverages {
    /// Which elements are left in, or nothing if all are.
    included: [OnceCell<Option<Vec<bool>>>; Scope::COUNT],
    spectra: [SpectrumCache; Scope::COUNT],
}

impl Coverages {
    pub fn forget_tallies(&mut self, passing_too: bool) {
        self.spectra.iter_mut().for_each(|cache| cache.forget(passing_too));
    }
}

/// One matrix as the selection leaves it.
#[derive(Debug, Clone, Copy)]
pub struct Coverage<'a> {
    case: &'a Case,
    roles: &'a Roles,
    scope: Scope,
    table: Table<'a>,
    included: Option<&'a [bool]>,
    spectrum: &'a SpectrumCache,
}

impl<'a> Coverage<'a> {
    pub(super) fn new(
        case: &'a Case,
        roles: &'a Roles,
        scope: Scope,
        table: Table<'a>,
        kept: &'a Coverages,
    ) -> Self {
        let included = kept.included[scope.index()]
            .get_or_init(|| not_excluded(table.elements, &case.selection.exclude));
        Self {
            case,
            roles,
            scope,
            table,
            included: included.as_deref(),
            spectrum: &kept.spectra[scope.index()],
        }
    }

    /// The run behind this view.
    pub fn run(&self) -> &'a Run {
        &self.case.run
    }

    /// The part that each test plays.
    pub fn roles(&self) -> &'a Roles {
        self.roles
    }

    /// What the elements are. Branch arms and declarations count as statements.
    pub fn level(&self) -> Level {
        match self.scope {
            Scope::Level(level, _) | Scope::WithReads(level) => level,
            Scope::Layer(_) => Level::Statement,
        }
    }

    /// What the counts count.
    pub fn weights(&self) -> Weights {
        if let Scope::Level(_, weights) = self.scope { weights } else { Weights::Calls }
    }

    /// F, the failing tests.
    pub fn failing(&self) -> &'a [TestId] {
        self.roles.failing()
    }

    /// P, the passing tests.
    pub fn passing(&self) -> &'a [TestId] {
        self.roles.passing()
    }

    /// Every element of the level, indexed by id, excluded ones too.
    pub fn elements(&self) -> &'a [Element] {
        self.table.elements
    }

    /// M, the elements that are not excluded, unexecuted ones too.
    pub fn included(&self) -> impl Iterator<Item = ElementId> + use<'a> {
        let this = *self;
        (0..self.elements().len() as ElementId).filter(move |&element| this.includes(element))
    }

    /// The elements of M that the user has not marked "not the bug".
    pub fn suspects(&self) -> impl Iterator<Item = ElementId> + use<'a> {
        let (level, elements, selection) = (self.level(), self.elements(), &self.case.selection);
        self.included().filter(move |&id| {
            let element = &elements[id as usize];
            let (function, line) = match level {
                Level::Function => (Some(id), None),
                Level::Statement => (element.parent, element.line),
                Level::File => (None, None),
            };
            !selection.clears(function, element.path(), line)
        })
    }

    /// A test's counts, with those of its shared rows and without excluded elements.
    pub fn row(&self, test: TestId) -> Cow<'a, Row> {
        let parts = || self.table.matrix.parts(&self.run().tests, test).filter(|row| !row.is_empty());
        let mut first_two = parts();
        match (first_two.next(), first_two.next(), self.included) {
            (Some(only), None, None) => Cow::Borrowed(only),
            _ => Cow::Owned(parts().flat_map(Row::iter).filter(|cell| self.includes(cell.0)).collect()),
        }
    }

    /// One cell of [`Self::row`], without building the row.
    pub fn count(&self, test: TestId, element: ElementId) -> u64 {
        let parts = self.table.matrix.parts(&self.run().tests, test).filter(|_| self.includes(element));
        parts.fold(0, |sum, row| sum.saturating_add(row.count(element)))
    }

    /// The selected tests that ran an element.
    pub fn covering(&self, element: ElementId) -> Covering {
        let among =
            |tests: &[TestId]| tests.iter().copied().filter(|&test| self.count(test, element) > 0).collect();
        let charged: FxHashSet<_> = self.run().tests.iter().flat_map(|test| &test.shared).collect();
        let mut outside = (0..).zip(&self.table.matrix.shared).filter(|(row, _)| !charged.contains(row));
        let at_load = outside.any(|(_, row)| row.count(element) > 0);
        Covering { failing: among(self.failing()), passing: among(self.passing()), at_load }
    }

    /// The sums over F and P for every element, computed once per selection.
    pub fn spectrum(&self) -> &'a Spectrum {
        self.spectrum.get(self.elements().len(), [self.failing(), self.passing()], |test| self.row(test))
    }

    /// An element's hit values.
    pub fn hits(&self, element: ElementId) -> Hits {
        let (spectrum, at) = (self.spectrum(), element as usize);
        self.hits_among(spectrum.failing[at].tests, spectrum.passing[at].tests)
    }

    /// The hit values of whatever `ef` of the failing and `ep` of the passing tests have.
    pub fn hits_among(&self, ef: u32, ep: u32) -> Hits {
        Hits { ef, ep, nf: self.failing().len() as u32 - ef, np: self.passing().len() as u32 - ep }
    }

    /// M, split into the sets of elements that the same tests cover, in order of their first members.
    pub fn ambiguity_groups(&self) -> Vec<Vec<ElementId>> {
        let Spectrum { failing, passing, .. } = self.spectrum();
        let mut groups = IndexMap::<_, Vec<_>>::new();
        for element in self.included() {
            let tests = [failing, passing].map(|tallies| tallies[element as usize].fingerprint);
            groups.entry(tests).or_default().push(element);
        }
        groups.into_values().collect()
    }

    /// Whether an element is in M.
    pub fn includes(&self, element: ElementId) -> bool {
        (element as usize) < self.table.ranked
            && self.included.is_none_or(|included| included[element as usize])
    }
}

fn not_excluded(elements: &[Element], globs: &[String]) -> Option<Vec<bool>> {
    if globs.is_empty() {
        return None;
    }
    let mut verdicts = FxHashMap::default();
    let is_kept = |path: &&str| !globs.iter().any(|glob| path_matches(glob, path));
    Some(elements.iter().map(|element| *verdicts.entry(element.path()).or_insert_with_key(is_kept)).collect())
}
