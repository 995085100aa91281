//! Runs a sample of the other tests under alterations that have helped. Most break one, and drop out.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::lab::{Lab, Until};
use super::protocol::{Alteration, Attempt, Switch, Usage, Way};
use super::scene::Scene;
use super::verdicts::Verdicts;
use crate::run::TestId;

const MOST_FILES: usize = 3;
const MOST_FAILING: usize = 12;
/// Each alteration gets the first few passing tests before any gets more.
const PASSING_PER_STAGE: [usize; 2] = [12, 48];
/// What tests are taken to need until they have been run with no edit.
const GUESSED_IDLE_MS: f64 = 200.0;
const GUESSED_MS_PER_TEST: f64 = 20.0;

/// A trial's position, and the tests of one file to run under it.
type Batch = (usize, Vec<TestId>);

pub async fn check(lab: &Lab, scene: &Scene, trials: &[usize], until: Until) {
    lab.activity.set("Checking the tests that passed");
    let is_helpful = |&index: &usize| {
        let tried = &lab.trials.borrow()[index];
        tried.alteration.is_some() && !tried.mended(&lab.suite).is_empty()
    };
    let helpful = by_turns(lab, trials.iter().copied().filter(is_helpful));
    let (switched, slow): (Vec<_>, Vec<_>) =
        helpful.into_iter().partition(|&index| lab.tried(index).is_switched);
    for most in PASSING_PER_STAGE {
        for batches in batches_by_file(lab, scene, &switched, most) {
            check_switched(lab, scene, batches, until).await;
        }
    }
    // A fresh process costs as much as a confirmation, which runs more.
    if !slow.is_empty() && scene.loading_way(lab).await == Way::Reload {
        for batch in batches_by_file(lab, scene, &slow, PASSING_PER_STAGE.iter().sum()).concat() {
            if lab.has_time(until) && is_open(lab, &batch) {
                check_reloaded(lab, scene, batch).await;
            }
        }
    }
}

/// The first alteration of each line, then the second of each, so that no line goes unchecked for another's many.
fn by_turns(lab: &Lab, trials: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut counts = FxHashMap::<_, u32>::default();
    let turn = |&index: &usize| {
        let line =
            lab.trials.borrow()[index].trial.places.first().map(|place| (place.file.clone(), place.line));
        *counts.entry(line).and_modify(|count| *count += 1).or_default()
    };
    trials.sorted_by_cached_key(turn).collect()
}

fn batches_by_file(lab: &Lab, scene: &Scene, trials: &[usize], most_passing: usize) -> Vec<Vec<Batch>> {
    let suite = &lab.suite;
    let mut files = indexmap::IndexMap::<&str, Vec<Batch>>::new();
    for (index, tried) in trials.iter().map(|&index| (index, lab.tried(index))) {
        if !tried.broken(suite).is_empty() {
            continue;
        }
        let at_risk = tried.at_risk(lab);
        lab.trials.borrow_mut()[index].is_harmless = at_risk.is_empty();
        let all = || scene.samples.iter().chain(&at_risk).chain(&scene.failing).copied();
        for file in all().map(|test| suite.file_of(test)).unique().take(MOST_FILES) {
            let is_left = |&id: &TestId| {
                suite.file_of(id) == file && !suite.test(id).hook && !tried.outcomes.contains_key(&id)
            };
            let nearest = all().filter(is_left).unique().sorted_by_key(|id| id.abs_diff(scene.samples[0]));
            let (failing, passing): (Vec<_>, Vec<_>) = nearest.partition(|&id| suite.failed(id));
            let tests = failing.into_iter().take(MOST_FAILING).chain(passing.into_iter().take(most_passing));
            files.entry(file).or_default().push((index, tests.sorted().collect()));
        }
    }
    files.into_values().collect()
}

fn is_open(lab: &Lab, (index, tests): &Batch) -> bool {
    !tests.is_empty() && lab.trials.borrow()[*index].broken(&lab.suite).is_empty()
}

/// In the samples' file, the tests that they need run too.
fn attempt(lab: &Lab, scene: &Scene, way: Way, tests: &[TestId]) -> Attempt {
    let mut chosen = lab.suite.chosen(tests);
    if scene.company != lab.suite.chosen(&scene.samples) {
        chosen.extend(scene.company.iter().filter(|test| test.file == lab.suite.file_of(tests[0])).cloned());
    }
    Attempt::new(scene.runner, way, chosen)
}

fn goes_as_recorded(lab: &Lab, control: &Verdicts, test: TestId) -> bool {
    if lab.suite.failed(test) { control.failed(test) } else { control.passed(test) }
}

fn note(lab: &Lab, index: usize, tests: &[TestId], verdicts: &Verdicts) {
    let outcomes = &mut lab.trials.borrow_mut()[index].outcomes;
    if verdicts.is_refused() {
        return;
    }
    if verdicts.report.was_stopped {
        // The test at which it was stopped has failed, and the rest are unknown.
        let culprit = tests.iter().find(|&&test| verdicts.error(test).is_some() || !verdicts.ran(test));
        return outcomes.extend(culprit.map(|&test| (test, false)));
    }
    let ran = tests.iter().filter(|&&test| verdicts.ran(test) || verdicts.report.file_error.is_some());
    outcomes.extend(ran.map(|&test| (test, verdicts.passed(test))));
}

async fn check_switched(lab: &Lab, scene: &Scene, mut batches: Vec<Batch>, until: Until) {
    batches.retain(|batch| is_open(lab, batch));
    let edit_of = |index: usize| lab.trials.borrow()[index].edit.as_ref().map_or(0, |edit| edit.id);
    let Some(&(first, _)) = batches.first().filter(|_| lab.has_time(until)) else { return };
    let switches = |on| Alteration::Switches { edit: edit_of(first), on };
    let all = batches.iter().flat_map(|(_, tests)| tests).copied().unique().collect_vec();
    let control = lab.run(attempt(lab, scene, Way::Repeat, &all).with(switches(None))).await;
    let usual = control.report.usage;

    for (index, mut tests) in batches {
        tests.retain(|&test| goes_as_recorded(lab, &control, test));
        if tests.is_empty() || !lab.has_time(until) {
            continue;
        }
        let on = switches(Some(Switch { id: edit_of(index), only: None }));
        let verdicts = lab.run(attempt(lab, scene, Way::Repeat, &tests).with(on).within(usual)).await;
        note(lab, index, &tests, &verdicts);
        // The edit may have spoiled state that outlasts it, which would count against the next one.
        if let Some(&broken) = lab.tried(index).broken(&lab.suite).first() {
            let again = attempt(lab, scene, Way::Repeat, &[broken]).with(switches(None));
            if !lab.run(again.clone().within(usual)).await.passed(broken)
                && !lab.run(Attempt { way: Way::Reload, ..again }).await.passed(broken)
            {
                return;
            }
        }
    }
}

/// The control is run only if some passing test does not pass.
async fn check_reloaded(lab: &Lab, scene: &Scene, (index, mut tests): Batch) {
    let plain = attempt(lab, scene, Way::Reload, &tests);
    let altered = Attempt { alteration: lab.tried(index).alteration, ..plain.clone() };
    let guess = Usage {
        steps: 0.0,
        idle_ms: scene.usual.idle_ms + GUESSED_IDLE_MS,
        ms: scene.usual.ms + GUESSED_MS_PER_TEST * tests.len() as f64,
    };
    let mut verdicts = lab.run(altered.clone().within(guess)).await;
    if tests.iter().any(|&test| !lab.suite.failed(test) && !verdicts.passed(test)) {
        let control = lab.run(plain).await;
        tests.retain(|&test| goes_as_recorded(lab, &control, test));
        let usual = control.report.usage;
        if verdicts.report.was_stopped && (usual.idle_ms > guess.idle_ms || usual.ms > guess.ms) {
            verdicts = lab.run(altered.within(usual)).await;
        }
    }
    note(lab, index, &tests, &verdicts);
}
