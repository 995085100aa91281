//! Finds the reports that were written beside one test's coverage.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::covered::{CoveredTest, NamedBy};
use super::naming::{home, own_name};
use crate::import::inventory::Found;
use crate::import::results::Results;
use crate::source::paths::file_name;

/// Moves each report to the one test that shares its folder or its name. The others are for all tests.
pub fn hand_out(tests: &mut [CoveredTest], results: &mut Vec<Found<Results>>) {
    // By folder, by name, and by both; nothing where several tests fit.
    let mut owners: FxHashMap<(Option<&str>, Option<&str>), Option<usize>> = FxHashMap::default();
    for (id, test) in tests.iter().enumerate() {
        let (home, key) = (Some(&*test.home), Some(&*test.key));
        for place in [(home, None), (None, key), (home, key)] {
            owners.entry(place).and_modify(|owner| *owner = None).or_insert(Some(id));
        }
    }
    let owner_of = |path: &str| {
        let home = home(path);
        let key = Some(own_name(path)).filter(|name| !name.is_empty()).unwrap_or(file_name(home));
        let places = [(Some(home), Some(key)), (Some(home), None), (None, Some(key))];
        places.iter().find_map(|place| *owners.get(place)?)
    };
    let owned = results.iter().map(|(file, _)| owner_of(&file.path)).collect_vec();

    // The whole suite's report is not one test's, even if it lies in that test's folder or in every test's.
    let reports = || results.iter().zip(&owned).filter_map(|((_, report), owner)| owner.and(Some(report)));
    let is_suites = reports().all(|report| report.ran().count() >= tests.len().max(3))
        && reports().map(|report| &report.tests).all_equal();
    // Nor is a report of several tests, unless most tests have a report of their own.
    let is_usual = tests.len() > 1 && owned.iter().flatten().unique().count() * 2 > tests.len();
    // A file that is alone in its folder may be named by that folder.
    for id in tests.iter().filter_map(|test| owners[&(Some(&*test.home), None)]).collect_vec() {
        let test = &mut tests[id];
        test.names.extend((test.named_by == NamedBy::File).then(|| file_name(&test.home).into()));
    }
    for (found, owner) in std::mem::take(results).into_iter().zip(owned) {
        match owner.filter(|_| !is_suites && (is_usual || found.1.ran().count() == 1)) {
            Some(id) => tests[id].reports.push(found),
            None => results.push(found),
        }
    }
}
