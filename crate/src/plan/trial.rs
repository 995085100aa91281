//! One alteration, and what the tests have made of it so far.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::lab::Lab;
use super::protocol::{Alteration, EditInfo};
use super::reach::reaching;
use super::verdicts::{Suite, Verdicts};
use crate::case::Trial;
use crate::run::{Outcome, Test, TestId};

const MOST_NAMED_BROKEN: usize = 5;

#[derive(Clone)]
pub struct Tried {
    /// What is stored of it, but for the tests and their counts.
    pub trial: Trial,
    /// As a person would save it. Nothing if it holds for only a part of a run.
    pub alteration: Option<Alteration>,
    /// Nothing for an undo.
    pub edit: Option<EditInfo>,
    /// Whether its switch takes effect without a reload.
    pub is_switched: bool,
    /// False for what must not be offered as a repair, such as undoing a test.
    pub may_repair: bool,
    /// Whether each test that was run passed.
    pub outcomes: BTreeMap<TestId, bool>,
    /// Whether no passing test is at risk, once that has been looked up.
    pub is_harmless: bool,
    /// Whether a confirmation has been run, whatever came of it.
    pub is_judged: bool,
}

impl Tried {
    pub fn new(trial: Trial, alteration: Option<Alteration>) -> Self {
        let (trial, may_repair) = (Trial { unconfirmed: true, ..trial }, alteration.is_some());
        Self {
            trial,
            alteration,
            may_repair,
            edit: None,
            is_switched: false,
            outcomes: BTreeMap::new(),
            is_harmless: false,
            is_judged: false,
        }
    }

    pub fn of_edit(edit: &EditInfo, is_switched: bool) -> Self {
        let EditInfo { kind, text, place, .. } = edit.clone();
        let trial = Trial { kind, text, places: vec![place], ..Trial::default() };
        let alteration = (!edit.is_once).then_some(Alteration::Edit { edit: edit.id });
        Self { edit: Some(edit.clone()), is_switched, ..Self::new(trial, alteration) }
    }

    pub fn noting(mut self, tests: &[TestId], verdicts: &Verdicts) -> Self {
        self.outcomes.extend(tests.iter().map(|&test| (test, verdicts.passed(test))));
        self
    }

    /// The failing tests that pass.
    pub fn mended(&self, suite: &Suite) -> Vec<TestId> {
        self.outcomes.iter().filter(|&(&id, &passed)| passed && suite.failed(id)).map(|(&id, _)| id).collect()
    }

    /// The passing tests that fail.
    pub fn broken(&self, suite: &Suite) -> Vec<TestId> {
        self.outcomes
            .iter()
            .filter(|&(&id, &passed)| !passed && !suite.failed(id))
            .map(|(&id, _)| id)
            .collect()
    }

    pub fn is_checked(&self, suite: &Suite) -> bool {
        self.is_harmless || self.outcomes.keys().any(|&id| !suite.failed(id))
    }

    /// Whether it helps some of these failing tests, and nothing so far speaks against it as their repair.
    pub fn is_promising(&self, suite: &Suite, failing: &[TestId]) -> bool {
        let outcomes = || failing.iter().filter_map(|test| self.outcomes.get(test));
        outcomes().next().is_some() && outcomes().all(|&passed| passed) && self.broken(suite).is_empty()
    }

    /// The passing tests that it is likeliest to break: those that reach its places, and all if it acts early.
    pub fn at_risk(&self, lab: &Lab) -> Vec<TestId> {
        let analysis = lab.analysis();
        let covering = self.trial.places.iter().map(|place| reaching(&analysis, place)).collect_vec();
        let acts_early = (self.edit.is_some() && !self.is_switched) || covering.iter().any(|it| it.at_load);
        let others = lab.suite.passing.iter().copied().filter(|_| acts_early);
        covering.into_iter().flat_map(|it| it.passing).chain(others).unique().collect()
    }

    pub fn facts(&self, suite: &Suite) -> Trial {
        let tests = self.outcomes.keys().copied().filter(|&id| suite.failed(id)).collect_vec();
        let (passing, broken) = (self.mended(suite), self.broken(suite));
        let needs_no_more =
            passing.is_empty() || self.trial.passes_suite || (self.trial.unconfirmed && self.is_harmless);
        let is_unseen = |&(id, test): &(TestId, &Test)| {
            test.outcome != Outcome::Skipped && self.outcomes.get(&id) != Some(&true)
        };
        let unchecked =
            if needs_no_more { 0 } else { (0..).zip(&suite.tests).filter(is_unseen).count().max(1) };
        Trial {
            checked: (self.outcomes.len() - tests.len()) as u32,
            broken: broken.len() as u32,
            broken_tests: broken.into_iter().take(MOST_NAMED_BROKEN).collect(),
            unchecked: unchecked as u32,
            tests,
            passing,
            ..self.trial.clone()
        }
    }
}

impl Lab {
    /// Counts a trial and keeps it. Returns its position among the trials.
    pub fn keep(&self, tried: Tried) -> usize {
        self.count();
        self.trials.borrow_mut().push(tried);
        self.trial_count() - 1
    }

    pub fn trial_count(&self) -> usize {
        self.trials.borrow().len()
    }

    pub fn tried(&self, index: usize) -> Tried {
        self.trials.borrow()[index].clone()
    }

    pub fn trials_where(&self, holds: impl Fn(&Tried) -> bool) -> Vec<usize> {
        self.trials.borrow().iter().positions(holds).collect()
    }
}
