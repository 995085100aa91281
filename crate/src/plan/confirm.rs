//! Runs an alteration that helped in a search again in fresh processes. Only what holds there is stated.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::lab::Lab;
use super::protocol::{Alteration, Attempt, Chosen, Request, Usage, Way};
use super::scene::Scene;
use super::trial::Tried;
use super::verdicts::Verdicts;
use crate::case::Obstacle;
use crate::run::TestId;

/// The share of the time left that the chosen tests are expected to take.
const SHARE_OF_TIME: f64 = 0.8;

/// The trial gets the fresh results in place of its own, and a patch if it mends the failing tests and breaks none.
pub async fn confirm(lab: &Lab, scene: &Scene, index: usize) {
    lab.activity.set("Confirming a result in new processes");
    let tried = lab.tried(index);
    lab.trials.borrow_mut()[index].is_judged = true;
    let Some(alteration) = tried.alteration.clone() else { return };

    let plain = attempts(lab, scene, &tried);
    let is_whole = plain.iter().all(|attempt| attempt.tests.is_none());
    let usual = Usage { ms: lab.setup.suite_ms.max(scene.usual.ms), ..Usage::default() };
    // A variable can't be saved as a text.
    let is_exact = !matches!(alteration, Alteration::Variable { .. });
    let altered =
        plain.iter().map(|it| Attempt { is_exact, ..it.clone() }.with(alteration.clone()).within(usual));
    // A test that may be flaky runs once more on each side. The controls come last, since state that the user has
    // allowed outlives the altered runs.
    let extra = usize::from(!scene.is_steady);
    let repeats = vec![scene.attempt(Way::Fresh).with(alteration.clone()).within(usual); extra];
    let mut runs =
        lab.run_all(altered.chain(repeats).chain(vec![scene.attempt(Way::Fresh); 1 + extra]).collect()).await;
    let (controls, repeats) = (runs.split_off(plain.len() + extra), runs.split_off(plain.len()));
    if !controls.iter().all(|control| scene.shows_in(lab, control)) {
        return distrust(lab, scene, &controls);
    }
    let has_passed = |test: &&TestId| runs.iter().any(|run| run.ran(**test) && run.error(**test).is_none());
    if repeats.iter().any(|repeat| !scene.samples.iter().filter(has_passed).all(|&test| repeat.passed(test)))
    {
        return lab.trials.borrow_mut()[index].outcomes.clear();
    }

    let mut outcomes = outcomes_in(&runs);
    let is_refused = runs.iter().any(Verdicts::is_refused);
    let has_other_failure = runs.iter().any(|run| run.has_other_failure || run.report.was_stopped);
    let is_broken = |(&test, &passed): (&TestId, &bool)| !passed && !lab.suite.failed(test);
    let mut is_sound = !has_other_failure && !is_refused;
    if !is_sound || outcomes.iter().any(is_broken) {
        // Tests that fail here with no edit too, as those that need something refused do, show nothing.
        let controls = lab.run_all(plain).await;
        let usual = outcomes_in(&controls);
        outcomes.retain(|test, _| match lab.suite.failed(*test) {
            true => !is_refused || scene.failing.contains(test),
            false => usual.get(test) == Some(&true),
        });
        let is_as_usual = |(run, control): (&Verdicts, &Verdicts)| {
            run.report.refused.iter().all(|effect| control.report.refused.contains(effect))
                && run.has_other_failure <= control.has_other_failure
                && !run.report.was_stopped
        };
        is_sound = runs.iter().zip(&controls).all(is_as_usual);
        if is_refused && !(is_sound && runs_unrefused(lab, scene, &alteration).await) {
            return;
        }
    }

    let mends_all = scene.failing.iter().all(|test| outcomes.get(test) == Some(&true));
    let is_repair = tried.may_repair && is_sound && mends_all && !outcomes.iter().any(is_broken);
    let patch = if is_repair { Some(lab.ask(Request::Patch { alteration }).await.patch) } else { None };
    let has_run_all = lab
        .suite
        .by_file
        .keys()
        .flat_map(|file| lab.suite.tests_in(file))
        .all(|test| outcomes.contains_key(&test));
    let is_green = !runs.iter().any(|run| run.report.has_failed || run.is_void() || run.has_other_failure)
        && outcomes.values().all(|&passed| passed);
    // Code that no longer loads, or fails its type checks, has mended nothing.
    for &test in &scene.samples {
        outcomes.entry(test).or_insert(false);
    }
    let kept = &mut lab.trials.borrow_mut()[index];
    kept.trial.passes_suite = is_whole && lab.setup.is_whole_suite && has_run_all && is_green;
    (kept.outcomes, kept.trial.unconfirmed, kept.trial.patch) = (outcomes, false, patch);
    kept.trial.minimal &= !scene.samples.iter().all(|test| kept.outcomes.get(test) == Some(&false));
}

/// Whether each test passed, even where another test of its process was refused something.
fn outcomes_in(runs: &[Verdicts]) -> BTreeMap<TestId, bool> {
    runs.iter().flat_map(|run| run.tests().map(|test| (test, run.error(test).is_none()))).collect()
}

/// Whether what was refused in a larger run was the doing of other tests than the failing ones.
async fn runs_unrefused(lab: &Lab, scene: &Scene, alteration: &Alteration) -> bool {
    let company = scene.company.iter().cloned().chain(lab.suite.chosen(&scene.failing)).unique().collect();
    let verdicts = lab.run(Attempt::new(scene.runner, Way::Fresh, company).with(alteration.clone())).await;
    !verdicts.is_void()
}

/// The whole suite if there is time for it, and otherwise the files that matter most.
fn attempts(lab: &Lab, scene: &Scene, tried: &Tried) -> Vec<Attempt> {
    let (suite, left_ms) = (&lab.suite, SHARE_OF_TIME * lab.left_ms());
    if lab.setup.suite_ms < left_ms {
        let whole = |runner| Attempt { tests: None, ..Attempt::new(runner, Way::Fresh, Vec::new()) };
        return (0..lab.setup.runners.len()).map(whole).collect();
    }
    let needed = scene.company.iter().map(|test| test.file.as_str()).unique().collect_vec();
    let wanted = [scene.failing.clone(), tried.broken(suite), tried.at_risk(lab)].concat();
    let share_of = |file: &str| {
        let by_tests = suite.tests_in(file).count() as f64 / suite.tests.len() as f64;
        by_tests.max(1.0 / suite.by_file.len() as f64)
    };
    let mut ms = lab.start_ms();
    let files = needed.iter().copied().chain(wanted.iter().map(|&test| suite.file_of(test))).unique();
    let affordable = files.take_while(|file| {
        ms += share_of(file) * lab.setup.suite_ms;
        ms < left_ms || needed.contains(file)
    });
    vec![Attempt::new(scene.runner, Way::Fresh, affordable.map(Chosen::whole).collect())]
}

/// With no edit, a fresh process does not fail as the search's did.
pub fn distrust(lab: &Lab, scene: &Scene, controls: &[Verdicts]) {
    scene.lose(lab);
    let test = scene.samples[0];
    let count =
        |holds: fn(&Verdicts, TestId) -> bool| controls.iter().filter(|it| holds(it, test)).count() as u32;
    let (passed, failed) = (count(Verdicts::passed), count(Verdicts::failed));
    if passed > 0 && failed > 0 && scene.company == lab.suite.chosen(&[test]) {
        lab.update_rerun(test, |rerun| {
            (rerun.passed, rerun.failed) = (rerun.passed + passed, rerun.failed + failed)
        });
    } else {
        lab.note(Obstacle::NotReproduced { test });
    }
}
