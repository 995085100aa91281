//! Sorts the failing tests into groups that probably share a cause.

mod linkage;

use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;

use super::Coverage;
use crate::run::TestId;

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
    let (spectrum, failing) = (coverage.spectrum(), coverage.failing());
    let all = (failing.len() + coverage.passing().len()) as f64;
    let rarity = |e: u32| {
        libm::log(
            (all + 1.0) / f64::from(spectrum.failing[e as usize].tests + spectrum.passing[e as usize].tests),
        )
        .powi(2)
    };
    let rows: Vec<_> = failing.iter().map(|&test| coverage.row(test)).collect();
    let norms: Vec<f64> = rows.iter().map(|row| row.elements().map(rarity).sum::<f64>().sqrt()).collect();
    let similarity = rows
        .iter()
        .zip(&norms)
        .map(|(a, n)| {
            rows.iter()
                .zip(&norms)
                .map(|(b, m)| {
                    a.elements()
                        .merge(b.elements())
                        .tuple_windows()
                        .filter(|(x, y)| x == y)
                        .map(|(x, _)| rarity(x))
                        .sum::<f64>()
                        / (n * m).max(1e-12)
                })
                .collect()
        })
        .collect();
    let clusters = linkage::clusters(similarity, vec![1.0; rows.len()], 0.5);
    let clusters = clusters
        .into_iter()
        .map(|points| points.into_iter().map(|point| failing[point]).sorted().collect_vec());
    let clusters = clusters.sorted_by_key(|tests| (std::cmp::Reverse(tests.len()), tests[0]));
    (1..)
        .zip(clusters)
        .map(|(group, tests)| FailureGroup {
            group,
            name: coverage.analysis().run().tests[tests[0] as usize].name.clone(),
            tests,
        })
        .collect()
}
