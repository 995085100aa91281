//! Snapshots of counters that were never reset, as a hook that saves `__coverage__` after each test leaves.

use itertools::Itertools;

use super::covered::{CoveredTest, NamedBy};
use crate::import::warnings::about;
use crate::run::LayerKind::{Branches, Functions};
use crate::run::{Row, Run};
use crate::warning::Warning;
use crate::warning::WarningCode::{CumulativeCoverage, PossiblyCumulative};

/// One test may well run all that another does, and more. It takes a longer series to rule out chance.
const FEWEST_SNAPSHOTS: usize = 3;
/// Files with no order are sorted by size first, so they are more likely to seem to grow.
const FEWEST_UNORDERED: usize = 5;
const SUBTRACTED: &str = "The counters of {n} ({names}) never fall, so they were read as cumulative snapshots: \
    each test gets what it adds to the one before.";
const STALE_BRANCHES: &str = "The counters of branches were not reset between tests, so they are left out. Reset `b` with `f` and `s`.";
const DOUBTFUL: &str = "The counters of {n} ({names}) never fall, but were read as they are. If they are \
    cumulative snapshots, reset the counters between tests, or number the files and give one report for all.";

/// Turns each series of snapshots into what each test added.
pub fn subtract(run: &mut Run, tests: &[CoveredTest]) {
    let (mut subtracted, mut doubtful, mut ids) = (Vec::new(), Vec::new(), 0..);
    for series in tests.chunk_by(|a, b| a.series == b.series) {
        let is_ordered = series.is_sorted_by(|a, b| !a.position.is_empty() && a.position < b.position);
        let mut order = ids.by_ref().take(series.len()).collect_vec();
        if !is_ordered {
            order.sort_by_key(|&id| rows(run, id).map(Row::total).fold(0, u64::saturating_add));
        }
        if !only_grows(run, &order) {
            continue;
        }
        let names = series.iter().map(|test| &test.names[0]);
        // A test with its own report or lcov file ran in its own process, so its counters started at zero.
        let may_be_snapshots =
            series.iter().all(|it| it.reports.is_empty() && it.named_by != NamedBy::LcovName);
        if is_ordered && may_be_snapshots && series.len() >= FEWEST_SNAPSHOTS {
            for rows in
                run.layers.values_mut().map(|layer| &mut layer.matrix.tests).filter(|it| !it.is_empty())
            {
                order[1..].iter().rev().for_each(|&id| rows[id] = rows[id].minus(&rows[id - 1]));
            }
            subtracted.extend(names);
        } else if is_ordered && may_be_snapshots || series.len() >= FEWEST_UNORDERED {
            doubtful.extend(names);
        }
    }
    run.warnings.extend(about(CumulativeCoverage, subtracted, "test", SUBTRACTED));
    run.warnings.extend(about(PossiblyCumulative, doubtful, "test", DOUBTFUL));
}

/// A hook may reset the counters of functions and statements alone. Arms are then taken in functions that did not run.
pub fn remove_stale_branches(run: &mut Run) {
    let (arms, functions) = (&run.layers[Branches], &run.layers[Functions].matrix.tests);
    let (mut taken, mut stale) = (0_u64, 0);
    for (row, called) in arms.matrix.tests.iter().zip(functions) {
        let called = called.elements().collect_vec();
        for function in row.elements().filter_map(|arm| arms.elements[arm as usize].parent) {
            (taken, stale) = (taken + 1, stale + u64::from(called.binary_search(&function).is_err()));
        }
    }
    // A few such arms are normal, since an async function may continue after its test has ended.
    if stale * 10 > taken {
        run.layers[Branches] = Default::default();
        run.warnings.push(Warning::new(PossiblyCumulative, STALE_BRANCHES));
    }
}

fn rows(run: &Run, test: usize) -> impl Iterator<Item = &Row> {
    run.layers.values().filter_map(move |layer| layer.matrix.tests.get(test))
}

/// Whether no counter decreases and some non-zero counter increases. Covering more code alone is not enough.
fn only_grows(run: &Run, order: &[usize]) -> bool {
    let steps = || {
        order.iter().tuple_windows().flat_map(|(&earlier, &later)| rows(run, earlier).zip(rows(run, later)))
    };
    let runs_again =
        |(earlier, later): (&Row, &Row)| later.minus(earlier).len() + earlier.len() > later.len();
    steps().all(|(earlier, later)| earlier.minus(later).is_empty()) && steps().any(runs_again)
}
