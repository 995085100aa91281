//! Makes a run of Istanbul or lcov coverage, one sample per test.

mod code;
mod cumulative;
mod naming;
mod reports;
mod units;

use itertools::Itertools;

use super::outcomes::Clues;
use super::pile::Pile;
use super::titles::Titles;
use crate::import::coverage::Maps;
use crate::import::{ImportError, Inventory, warnings};
use crate::run::LayerKind::Statements;
use crate::run::{Outcome, Run, Test};
use crate::source::paths::normalised;
use crate::warning::WarningCode;
use code::Code;
use units::Unit;

const WHOLE_SUITE: &str = "coverage of a whole suite, not of one test";

/// Takes the coverage and the reports that belong to single tests. Gives nothing if no coverage is per test.
#[inline(never)]
pub fn assemble(
    pile: &mut Pile,
    maps: &Maps,
    inventory: &mut Inventory,
) -> Result<Option<(Run, Clues)>, ImportError> {
    let mut units = units::gather(pile, maps, inventory);
    if let [only] = &units[..]
        && !is_one_test(only, pile)
    {
        only.files.iter().for_each(|file| set_aside_whole_suite(&file.0, pile, inventory));
        return Ok(None);
    }
    if units.is_empty() {
        return Ok(None);
    }
    let test_files =
        pile.results.iter().flat_map(|filed| &filed.value.tests).filter_map(|test| test.file.as_deref());
    let test_files = test_files.dedup().unique().map(normalised).collect_vec();
    units::list_as_used(&units, inventory);
    reports::hand_out(&mut units, pile, inventory);

    let mut code = Code::of(&units, maps, &test_files)?;
    let mut run = Run::default();
    for unit in &mut units {
        let (functions, statements) = code.rows(std::mem::take(&mut unit.samples));
        run.push_test(reports::test_of(unit), functions);
        run.layers[Statements].matrix.tests.push(statements);
    }
    let roots = code.finish(&mut run);
    cumulative::subtract(&mut run, &units);
    warn(&mut run, &units);

    let reported = units.iter().flat_map(|unit| &unit.reports).flat_map(|report| report.ran());
    let reported = reported.map(|test| test.name.clone()).collect();
    Ok(Some((run, Clues { names: units.into_iter().map(|unit| unit.names).collect(), reported, roots })))
}

fn set_aside_whole_suite(path: &str, pile: &mut Pile, inventory: &mut Inventory) {
    inventory.ignored(path, WHOLE_SUITE);
    pile.whole_suite.get_or_insert_with(|| path.into());
}

/// Coverage with nothing like it beside it is a whole suite's, unless results show otherwise.
fn is_one_test(unit: &Unit, pile: &Pile) -> bool {
    let results = pile.results.iter().map(|filed| &filed.value).collect_vec();
    let is_beside = pile.results.iter().all(|filed| naming::home(&filed.path) == unit.home);
    let ran_one = !results.is_empty() && results.iter().all(|results| results.ran().count() == 1);
    is_beside && ran_one || Titles::of(results).find(&unit.names).is_some()
}

fn warn(run: &mut Run, units: &[Unit]) {
    let names = |is_wanted: &dyn Fn(&Unit, &Test) -> bool| {
        let tests = units.iter().zip(&run.tests).filter(|(unit, test)| is_wanted(unit, test));
        tests.map(|(unit, _)| &*unit.names[0]).collect_vec()
    };
    let several = names(&|unit, _| unit.reports.iter().any(|report| report.ran().count() > 1));
    let empty = names(&|unit, test| unit.is_empty && test.outcome != Outcome::Skipped);
    let hooks = names(&|_, test| test.hook);
    let unknown = units
        .iter()
        .filter(|unit| unit.has_unknown_counts)
        .map(|unit| &*unit.files[0].0)
        .dedup()
        .collect_vec();
    let found = [
        (
            WarningCode::SeveralTests,
            several,
            "Several tests ran in {n}. Each counts as one test, failed if any failed: {names}.",
        ),
        (WarningCode::MissingCoverage, empty, "The coverage of {n} lists no file at all: {names}."),
        (
            WarningCode::SetupFailure,
            hooks,
            "Set-up or tear-down failed in {n}, which count as failing: {names}.",
        ),
    ];
    let found = found
        .iter()
        .filter_map(|(code, names, template)| warnings::about(*code, names, "per-test run", template));
    let found = found.chain(warnings::unknown_counts(&unknown)).collect_vec();
    run.warnings.extend(found);
}
