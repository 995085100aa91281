//! Searches for the test, or the file, after which a test that passes alone fails.

use itertools::Itertools;

use super::lab::{Lab, Until};
use super::minimise::minimise;
use super::protocol::{Attempt, Chosen, Way};
use super::verdicts::Verdicts;
use crate::case::Obstacle;
use crate::run::TestId;

/// More tests than this that are needed together are no lead.
const MOST_NAMED: usize = 3;

struct Search<'a> {
    lab: &'a Lab,
    runner: usize,
    victim: TestId,
}

/// Gives the tests to run, and a fresh run of them that shows the failure.
pub async fn find(lab: &Lab, runner: usize, victim: TestId, until: Until) -> Option<(Vec<Chosen>, Verdicts)> {
    lab.activity.set("Looking for the test that spoils it");
    let (suite, search) = (&lab.suite, Search { lab, runner, victim });
    let title = &suite.test(victim).name;
    // To choose a test's parent is to choose all its siblings.
    let is_parent = |id| title.strip_prefix(&suite.test(id).name).is_some_and(|rest| rest.starts_with(' '));
    let others = suite.by_file.keys().filter(|file| !file.is_empty()).flat_map(|file| suite.tests_in(file));
    // A runner may shuffle, so later tests are candidates too.
    let (near, far): (Vec<_>, Vec<_>) = others
        .filter(|&id| id != victim && !suite.test(id).hook && !is_parent(id))
        .sorted_by_key(|&id| (id > victim, id.abs_diff(victim)))
        .partition(|&id| suite.file_of(id) == suite.file_of(victim));

    // Far quicker than fresh processes. State that outlives a reload can mislead it, and is then not confirmed.
    if lab.setup.runners[runner].has_live_process
        && let Some(spoilers) = search.cut_down(&near, Way::Reload, until).await
        && let Some(found) = search.confirm(&spoilers).await
    {
        return Some(found);
    }
    for candidates in [near.clone(), if far.is_empty() { far } else { [far, near].concat() }] {
        if let Some(spoilers) = search.cut_down(&candidates, Way::Fresh, until).await {
            return search.confirm(&spoilers).await;
        }
    }
    // It passes in any company, so what made it fail lies outside the tests, such as an old temporary file.
    if lab.has_time(until) {
        lab.findings.borrow_mut().reruns.retain(|rerun| rerun.test != victim);
        lab.note(Obstacle::NotReproduced { test: victim });
    }
    None
}

impl Search<'_> {
    fn company(&self, others: &[TestId]) -> Vec<Chosen> {
        let (suite, own_file) = (&self.lab.suite, self.lab.suite.file_of(self.victim));
        let tests = others.iter().copied().chain([self.victim]);
        suite.chosen(&tests.sorted_by_key(|&id| (suite.file_of(id) == own_file, id)).collect_vec())
    }

    async fn failure_in(&self, company: Vec<Chosen>, way: Way) -> Option<Verdicts> {
        let verdicts = self.lab.run(Attempt::new(self.runner, way, company)).await;
        if verdicts.ran(self.victim) && !verdicts.is_void() {
            self.lab.count();
        }
        verdicts.fails_as_recorded(&self.lab.suite, self.victim).then_some(verdicts)
    }

    async fn cut_down(&self, candidates: &[TestId], way: Way, until: Until) -> Option<Vec<TestId>> {
        let spoil = async |tests: &[TestId]| self.failure_in(self.company(tests), way).await.is_some();
        if candidates.is_empty() || !self.lab.has_time(until) || !spoil(candidates).await {
            return None;
        }
        if way == Way::Reload && spoil(&[]).await {
            return None;
        }
        Some(minimise(candidates, spoil, || self.lab.has_time(until)).await.items)
    }

    /// A flaky test may have led the search astray, so fresh runs must fail with the spoilers and pass without.
    async fn confirm(&self, spoilers: &[TestId]) -> Option<(Vec<Chosen>, Verdicts)> {
        let (lab, suite) = (self.lab, &self.lab.suite);
        let company = self.company(spoilers);
        let control = self.failure_in(company.clone(), Way::Fresh).await?;
        let alone = lab.run(Attempt::new(self.runner, Way::Fresh, self.company(&[]))).await;
        if !alone.passed(self.victim) {
            lab.update_rerun(self.victim, |rerun| rerun.failed += u32::from(alone.failed(self.victim)));
            return None;
        }
        if let [spoiler] = *spoilers
            && suite.file_of(spoiler) != suite.file_of(self.victim)
        {
            let file = suite.file_of(spoiler).to_owned();
            let loading =
                [vec![Chosen { file: file.clone(), name: Some(String::new()) }], self.company(&[])].concat();
            if let Some(control) = self.failure_in(loading.clone(), Way::Fresh).await {
                lab.update_rerun(self.victim, |rerun| rerun.spoiled_by_file = Some(file));
                return Some((loading, control));
            }
        }
        self.failure_in(company.clone(), Way::Fresh).await?;
        if spoilers.len() <= MOST_NAMED {
            lab.update_rerun(self.victim, |rerun| {
                (rerun.spoiled_by, rerun.spoiled_with) = (Some(spoilers[0]), spoilers[1..].to_vec());
            });
        }
        Some((company, control))
    }
}
