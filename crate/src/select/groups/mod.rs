//! Sorts the failing tests into groups that probably share a cause.

mod linkage;
mod name;
mod profile;

use std::cmp::Reverse;

use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;

use super::Coverage;
use crate::run::TestId;
use profile::{Centres, Profiler};

/// The mean similarity from which two sets of failures count as one.
const ALIKE: f64 = 0.2;
/// With more failing tests, an even sample is clustered and each other test joins the nearest cluster.
const MOST_COMPARED: usize = 200;
const MOST_GROUPS: usize = 2 * MOST_COMPARED;

/// Failing tests that probably share a cause.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Tsify)]
pub struct FailureGroup {
    /// Counted from 1, largest first.
    pub group: u32,
    /// What its tests have in common.
    pub name: String,
    /// Its tests, in order.
    pub tests: Vec<TestId>,
}

pub(super) fn failure_groups(coverage: &Coverage<'_>) -> Vec<FailureGroup> {
    let tests = &coverage.analysis().run().tests;
    let mut clusters = cluster(coverage);
    clusters.iter_mut().for_each(|ids| ids.sort_unstable());
    clusters.sort_by_key(|ids| (Reverse(ids.len()), ids[0]));
    let named = (1..).zip(clusters).map(|(group, ids)| {
        let name = name::name_of(&ids.iter().map(|&id| &tests[id as usize]).collect_vec());
        FailureGroup { group, name, tests: ids }
    });
    named.collect()
}

fn cluster(coverage: &Coverage<'_>) -> Vec<Vec<TestId>> {
    let (profiler, failing) = (Profiler::new(*coverage), coverage.failing());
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
