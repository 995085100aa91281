//! Snapshots of counters that were never reset, as a hook that saves `__coverage__` after each test leaves.

use itertools::Itertools;

use super::units::{Origin, Unit};
use crate::import::order;
use crate::run::{Row, Run};
use crate::warning::{Warning, WarningCode};
use crate::wording::{counted, examples};

/// One test may well run all that another does, and more. It takes a longer series to rule out chance.
const FEWEST_SNAPSHOTS: usize = 3;
/// Where the order is only a guess, chance has more ways to make counters grow.
const FEWEST_UNORDERED: usize = 5;

/// Turns each series of snapshots into what each test added. The units are the run's tests, series by series.
pub fn subtract(run: &mut Run, units: &[Unit]) {
    let (mut subtracted, mut doubtful, mut start) = (Vec::new(), Vec::new(), 0);
    for series in units.chunk_by(|a, b| a.series == b.series) {
        let is_ordered =
            series.iter().tuple_windows().all(|(a, b)| !a.position.is_empty() && a.position < b.position);
        let size = |index: usize| rows(run, start + index).map(Row::total).fold(0, u64::saturating_add);
        let order =
            order::indexes(series.len(), &|a, b| if is_ordered { a.cmp(&b) } else { size(a).cmp(&size(b)) });
        let order = order.into_iter().map(|index| start + index).collect_vec();
        start += series.len();
        if !only_grows(run, &order) {
            continue;
        }
        let names = series.iter().map(|unit| &*unit.names[0]);
        // A report of its own means a process of its own, and lcov is written at a process's end.
        let may_be_snapshots =
            series.iter().all(|unit| unit.reports.is_empty() && unit.origin != Origin::LcovName);
        if is_ordered && may_be_snapshots && series.len() >= FEWEST_SNAPSHOTS {
            for (&later, &earlier) in order.iter().rev().tuple_windows() {
                for rows in run.layers.values_mut().map(|layer| &mut layer.matrix.tests) {
                    if !rows.is_empty() {
                        rows[later] = rows[later].minus(&rows[earlier]);
                    }
                }
            }
            subtracted.extend(names);
        } else if is_ordered && may_be_snapshots || series.len() >= FEWEST_UNORDERED {
            doubtful.extend(names);
        }
    }

    let described = |names: &[&str]| format!("{} ({})", counted(names.len(), "test"), examples(names));
    if !subtracted.is_empty() {
        let message = format!(
            "The counters of {} never fall, so they were read as cumulative snapshots: each test gets \
             what it adds to the one before.",
            described(&subtracted)
        );
        run.warnings.push(Warning::new(WarningCode::CumulativeCoverage, message));
    }
    if !doubtful.is_empty() {
        let message = format!(
            "The counters of {} never fall, but were read as they are. If they are cumulative snapshots, \
             reset the counters between tests, or number the files and give one report for all.",
            described(&doubtful)
        );
        run.warnings.push(Warning::new(WarningCode::PossiblyCumulative, message));
    }
}

fn rows(run: &Run, test: usize) -> impl Iterator<Item = &Row> {
    run.layers.values().filter_map(move |layer| layer.matrix.tests.get(test))
}

/// Whether no counter falls, and something runs again: tests that merely reach further are no snapshots.
fn only_grows(run: &Run, order: &[usize]) -> bool {
    let steps = || {
        order.iter().tuple_windows().flat_map(|(&earlier, &later)| rows(run, earlier).zip(rows(run, later)))
    };
    let runs_again =
        |(earlier, later): (&Row, &Row)| later.minus(earlier).len() + earlier.len() > later.len();
    steps().all(|(earlier, later)| earlier.minus(later).is_empty()) && steps().any(runs_again)
}
