//! Reports that were written beside one test's coverage.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::naming::{home, own_name};
use super::units::{Origin, Unit};
use crate::import::Inventory;
use crate::import::assemble::pile::Pile;
use crate::import::assemble::titles::Titles;
use crate::run::{Outcome, Test};
use crate::source::paths::file_name;

/// Moves each report to the one unit that shares its folder or its name. The others are for all tests.
pub fn hand_out(units: &mut [Unit], pile: &mut Pile, inventory: &mut Inventory) {
    // By folder, by name, and by both; nothing where several units fit.
    let mut owners: FxHashMap<(Option<&str>, Option<&str>), Option<usize>> = FxHashMap::default();
    for (id, unit) in units.iter().enumerate() {
        let (home, key) = (Some(&*unit.home), Some(&*unit.key));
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
    let mut owned = pile.results.iter().map(|filed| owner_of(&filed.path)).collect_vec();

    // The whole suite's report is not one test's, even if it lies in that test's folder or in every test's.
    let reports = || {
        pile.results.iter().zip(&owned).filter(|(_, owner)| owner.is_some()).map(|(filed, _)| &filed.value)
    };
    let is_suites = reports().all(|report| report.ran().count() >= units.len().max(3))
        && reports().map(|report| &report.tests).all_equal()
        || units.len() == 1 && reports().any(|report| report.ran().count() > 1);
    if is_suites {
        owned.fill(None);
    }
    // A file that is alone in its folder may be named by that folder.
    let alone = units
        .iter()
        .map(|unit| owners.get(&(Some(&*unit.home), None)).is_some_and(Option::is_some))
        .collect_vec();
    for (unit, _) in
        units.iter_mut().zip(alone).filter(|(unit, is_alone)| *is_alone && unit.origin == Origin::File)
    {
        unit.names.push(file_name(&unit.home).into());
    }
    for (filed, owner) in std::mem::take(&mut pile.results).into_iter().zip(owned) {
        match owner {
            Some(unit) => units[unit].reports.push(filed.used(inventory)),
            None => pile.results.push(filed),
        }
    }
}

/// The test that a unit is. Its outcome is unknown unless it has a report of its own.
pub fn test_of(unit: &Unit) -> Test {
    let unnamed = |outcome| Test::new(&unit.names[0], outcome);
    if unit.reports.is_empty() {
        return unnamed(Outcome::Unknown);
    }
    let titles = Titles::of(unit.reports.iter().collect());
    let named = titles.find(&unit.names).and_then(|candidates| candidates.tests.first().copied());
    let ran = || unit.reports.iter().flat_map(|report| report.ran());
    // A title that both passed and failed has an unknown outcome, and one of its tests did fail.
    let has_failed = |test: &&Test| matches!(test.outcome, Outcome::Failed | Outcome::Unknown);
    if let Some(failed) = named.filter(has_failed).or_else(|| ran().find(has_failed)) {
        return Test { outcome: Outcome::Failed, ..failed.clone() };
    }
    let only = ran().next().filter(|_| ran().map(|test| &test.name).all_equal());
    let outcome = ran().next().map_or(Outcome::Skipped, |test| test.outcome);
    only.or(named.filter(|test| test.outcome == outcome)).cloned().unwrap_or_else(|| unnamed(outcome))
}
