//! Sorts the failing tests into groups that probably share a cause.

mod explanation;
mod linkage;
mod name;
mod profile;
mod shared_cause;

use std::cmp::Reverse;
use std::rc::Rc;

use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;

use crate::case::{Analysis, Case, Coverage, Role, SelectError, Selection};
use crate::run::LayerKind::{Functions, Statements};
use crate::run::TestId;
use crate::warning::{Warning, WarningCode};
use profile::{Centres, Profiler};

/// The mean similarity from which two sets of failures count as one.
const ALIKE: f64 = 0.2;
/// With more failing tests, an even sample is clustered and each other test joins the nearest cluster.
const MOST_COMPARED: usize = 200;
const MOST_GROUPS: usize = 2 * MOST_COMPARED;

/// Failing tests that probably share a cause.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Tsify)]
pub struct FailureGroup {
    /// Counted from 1, largest first. Setting tests aside does not change the order.
    pub group: u32,
    /// What its tests have in common.
    pub name: String,
    /// Its tests, in order.
    pub tests: Vec<TestId>,
}

/// The failing tests by likely cause, as they are before the selection picks one group.
pub fn of(analysis: &Analysis) -> Rc<Vec<FailureGroup>> {
    analysis.cached((), || failure_groups(analysis))
}

/// Opens a case with the selection that it was saved with.
pub fn open(mut case: Case) -> Result<Analysis, SelectError> {
    let saved = case.selection.clone();
    if saved.group.is_none() {
        return Analysis::new(case);
    }
    let mut analysis = Analysis::new(case)?;
    let applied =
        if saved.group_tests.is_empty() { choose(&mut analysis, saved) } else { hold(&mut analysis, saved) };
    // Groups are worked out anew, so a saved number may be gone. That must not lock the run away.
    if let Err(error) = applied {
        case = analysis.into_case();
        case.selection.group = None;
        let message = format!("{error} All failing tests are selected instead. Choose another group.");
        case.run.warnings.push(Warning::new(WarningCode::UnmatchedPattern, message));
        return Analysis::new(case);
    }
    Ok(analysis)
}

/// Replaces the selection, or fails and keeps the old one. A group's number is only a way to choose its tests:
/// while the number is left as it is, those tests stay chosen, whatever becomes of the groups.
pub fn select(analysis: &mut Analysis, mut selection: Selection) -> Result<(), SelectError> {
    let current = analysis.selection();
    if selection == *current {
        return Ok(());
    } else if selection.group != current.group {
        return choose(analysis, selection);
    } else if selection.group.is_some() {
        selection.group_tests.clone_from(&current.group_tests);
    }
    hold(analysis, selection)
}

/// Selects a group by its tests, and gives it the number of the group that holds the first of them now.
pub fn hold(analysis: &mut Analysis, selection: Selection) -> Result<(), SelectError> {
    replace(analysis, selection)?;
    let held = &analysis.selection().group_tests;
    let first = analysis.roles().failing().first().filter(|test| held.contains(test));
    let holder =
        first.and_then(|test| Some(of(analysis).iter().find(|group| group.tests.contains(test))?.group));
    analysis.number_group(holder);
    Ok(())
}

fn choose(analysis: &mut Analysis, selection: Selection) -> Result<(), SelectError> {
    let old = analysis.selection().clone();
    replace(analysis, Selection { group_tests: Vec::new(), ..selection.clone() })?;
    let Some(number) = selection.group else { return Ok(()) };
    let groups = of(analysis);
    match groups.iter().find(|group| group.group == number) {
        Some(group) => replace(analysis, Selection { group_tests: group.tests.clone(), ..selection }),
        None => {
            analysis.select(old).and(Err(SelectError::UnknownGroup { group: number, count: groups.len() }))
        }
    }
}

/// Replaces the selection. If only the chosen group differs, the groups need not be worked out again.
fn replace(analysis: &mut Analysis, selection: Selection) -> Result<(), SelectError> {
    let ungrouped =
        |selection: &Selection| Selection { group: None, group_tests: Vec::new(), ..selection.clone() };
    let has_group =
        [&selection, analysis.selection()].iter().any(|it| it.group.is_some() || !it.group_tests.is_empty());
    let kept = (has_group && ungrouped(&selection) == ungrouped(analysis.selection())).then(|| of(analysis));
    analysis.select(selection)?;
    if let Some(groups) = kept {
        analysis.cached((), || Rc::unwrap_or_clone(groups));
    }
    Ok(())
}

fn failure_groups(analysis: &Analysis) -> Vec<FailureGroup> {
    let layer = if analysis.run().layers[Functions].is_empty() { Statements } else { Functions };
    let alike = in_order(cluster(&analysis.layer(layer)));
    let merged = explanation::merge_by_coverage(analysis, alike);
    let revised = in_order(explanation::revise_by_experiments(analysis, merged));
    let mut groups = in_order(shared_cause::merge(analysis, revised));
    for tests in &mut groups {
        tests.retain(|&test| analysis.roles().all()[test as usize] != Role::Excluded);
    }
    groups.retain(|tests| !tests.is_empty());
    let names = name::names_of(&analysis.run().tests, &groups);
    (1..).zip(names).zip(groups).map(|((group, name), tests)| FailureGroup { group, name, tests }).collect()
}

fn in_order(mut groups: Vec<Vec<TestId>>) -> Vec<Vec<TestId>> {
    groups.iter_mut().for_each(|tests| tests.sort_unstable());
    groups.sort_by_key(|tests| (Reverse(tests.len()), tests[0]));
    groups
}

fn cluster(coverage: &Coverage<'_>) -> Vec<Vec<TestId>> {
    let (profiler, failing) = (Profiler::new(*coverage), coverage.roles().failing_to_group());
    let stride = failing.len().div_ceil(MOST_COMPARED).max(1);
    let sample = failing.iter().step_by(stride).map(|&test| profiler.profile(test)).collect_vec();
    let mut points = Centres::default();
    sample.iter().for_each(|profile| points.push(&[profile]));
    let similarity = sample.iter().map(|profile| points.similarities(profile)).collect();

    let (mut clusters, mut centres) = (Vec::new(), Centres::default());
    for members in linkage::clusters(similarity, ALIKE) {
        centres.push(&members.iter().map(|&point| &sample[point]).collect_vec());
        clusters.push(members.iter().map(|&point| failing[point * stride]).collect_vec());
    }
    for &test in failing.chunks(stride).flat_map(|chunk| &chunk[1..]) {
        let profile = profiler.profile(test);
        let nearest =
            centres.similarities(&profile).into_iter().enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        match nearest.filter(|&(_, similarity)| similarity >= ALIKE || clusters.len() >= MOST_GROUPS) {
            Some((cluster, _)) => clusters[cluster].push(test),
            None => {
                centres.push(&[&profile]);
                clusters.push(vec![test]);
            }
        }
    }
    clusters
}

#[cfg(test)]
mod tests;
