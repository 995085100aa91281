//! A way to make a failure show, in which alterations can be judged.

use std::cell::Cell;

use super::lab::Lab;
use super::protocol::{Attempt, Chosen, Usage, Way};
use super::verdicts::Verdicts;
use crate::run::TestId;

pub struct Scene {
    pub runner: usize,
    /// The failing tests that seem to have one cause.
    pub failing: Vec<TestId>,
    /// The few of them that every search runs. All are of one file.
    pub samples: Vec<TestId>,
    /// The samples, and whatever must run with them.
    pub company: Vec<Chosen>,
    /// Whether the samples pass without the others. State that those spoil stays spoiled in a live process.
    pub is_spoiled: bool,
    /// Whether fresh, identical runs word the error differently, so that any failure has to count as the same.
    pub has_unsteady_error: bool,
    /// Whether the first sample has failed often enough in a row that a pass is no matter of chance.
    pub is_steady: bool,
    /// Whether a live process shows the failure as it first loads.
    pub is_live: bool,
    /// Whether it also does after a reload, once that has been tried.
    pub reloads: Cell<Option<bool>>,
    /// Set once a fresh process with no edit no longer shows the failure, as when an edit has left allowed state behind.
    pub is_lost: Cell<bool>,
    /// What the company takes with no edit.
    pub usual: Usage,
}

impl Scene {
    pub fn attempt(&self, way: Way) -> Attempt {
        Attempt::new(self.runner, way, self.company.clone())
    }

    /// Whether the samples failed just as they were recorded.
    pub fn shows_in(&self, lab: &Lab, verdicts: &Verdicts) -> bool {
        self.samples.iter().all(|&test| match self.has_unsteady_error {
            true => verdicts.failed(test),
            false => verdicts.fails_as_recorded(&lab.suite, test),
        })
    }

    pub fn mended_in(&self, verdicts: &Verdicts) -> Vec<TestId> {
        self.samples.iter().copied().filter(|&test| verdicts.passed(test)).collect()
    }

    /// The quickest way to try another text, as far as a control has shown it to be sound.
    pub async fn loading_way(&self, lab: &Lab) -> Way {
        if self.reloads.get().is_none() {
            self.reloads
                .set(Some(self.is_live && self.shows_in(lab, &lab.run(self.attempt(Way::Reload)).await)));
        }
        if self.reloads.get() == Some(true) { Way::Reload } else { Way::Fresh }
    }

    /// The control after a batch. If the failure no longer shows, the trials from `first` on are dropped.
    pub async fn still_shows(&self, lab: &Lab, control: Attempt, first: usize) -> bool {
        let way = control.way;
        let shows = self.shows_in(lab, &lab.run(control).await);
        if !shows {
            self.drop_trials(lab, first);
            if way == Way::Reload {
                self.reloads.set(Some(false));
            }
        }
        shows
    }

    /// Gives the scene up. Nothing that its searches found holds.
    pub fn lose(&self, lab: &Lab) {
        self.is_lost.set(true);
        for tried in lab.trials.borrow_mut().iter_mut().filter(|tried| tried.trial.unconfirmed) {
            if self.samples.iter().any(|test| tried.outcomes.contains_key(test)) {
                tried.outcomes.clear();
            }
        }
    }

    pub fn drop_trials(&self, lab: &Lab, first: usize) {
        let dropped = lab.trials.borrow_mut().drain(first..).count() as u32;
        let tried = &mut lab.findings.borrow_mut().tried;
        *tried = tried.saturating_sub(dropped);
    }
}
