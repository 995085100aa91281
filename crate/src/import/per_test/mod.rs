//! Makes a run of Istanbul or lcov coverage, one sample per test.

mod covered;
mod cumulative;
mod elements;
mod gather;
mod naming;
mod reports;
mod roots;
mod whole_suite;

use std::rc::Rc;

use itertools::Itertools;

use super::content::FilesByKind;
use super::coverage::FileMaps;
use super::inventory::{Found, InputFile};
use super::outcomes::TestNames;
use super::results::Results;
use super::warnings::{self, about};
use crate::limits::Limit;
use crate::run::{Outcome, Run, Test};
use crate::source::paths::normalised;
use crate::source::titles::plain_title;
use crate::warning::WarningCode::{MissingCoverage, SetupFailure, SeveralTests};
use covered::CoveredTest;

const SEVERAL: &str = "Several tests ran in {n}. Each counts as one test, failed if any failed: {names}. Run one test at a time.";
const EMPTY: &str = "The coverage of {n} lists no file at all: {names}. Check that the code is instrumented.";
const HOOKS: &str = "Set-up or tear-down failed in {n}, which count as failing: {names}. Fix that first.";

/// The run, what its tests may be called, and for each test its first file and the maps that it uses.
type PerTest = (Found<Run>, TestNames, Vec<Found<Vec<u64>>>);

/// Takes the coverage and the reports that belong to single tests. Gives nothing if no coverage is per test.
/// The run comes with the latest of the files that it is made of.
#[inline(never)]
pub fn assemble(contents: &mut FilesByKind, maps: &FileMaps) -> Result<Option<PerTest>, Limit> {
    let mut run = Run::default();
    let cut = contents.coverage.iter().filter(|(_, read)| read.may_be_cut);
    run.warnings.extend(cut.take(1).map(|(file, _)| warnings::possibly_truncated(&file.path)));
    let mut tests = gather::tests(contents);
    whole_suite::remove_totals(&mut tests, contents);
    whole_suite::remove_if_alone(&mut tests, contents);
    reports::hand_out(&mut tests, &mut contents.results);
    whole_suite::remove_unmatched(&mut tests, contents, maps);
    let coverage_files = tests.iter().flat_map(|test| &test.samples).map(|(file, _)| file);
    let report_files = tests.iter().flat_map(|test| &test.reports).map(|(file, _)| file);
    let by_order = |file: &&Rc<InputFile>| file.order;
    let Some(latest) = report_files.max_by_key(by_order).or(coverage_files.max_by_key(by_order)).cloned()
    else {
        return Ok(None);
    };

    let reports = contents.results.iter().chain(tests.iter().flat_map(|test| &test.reports));
    let test_files = reports.flat_map(|(_, it)| &it.tests).filter_map(|test| test.file.as_deref());
    let test_files = test_files.dedup().unique().map(normalised).collect_vec();
    let roots = elements::fill(&mut run, &tests, maps, &test_files)?;
    let reports = contents.results.iter_mut().chain(tests.iter_mut().flat_map(|test| &mut test.reports));
    for test in reports.flat_map(|(_, results)| &mut results.tests) {
        test.file = test.file.as_deref().map(|file| roots.relative(file));
    }
    run.tests = tests.iter().map(CoveredTest::test).collect();
    cumulative::subtract(&mut run, &tests);
    cumulative::remove_stale_branches(&mut run);
    warn(&mut run, &tests);

    let reported = tests.iter().flat_map(CoveredTest::reports).flat_map(Results::ran);
    let reported = reported.map(|test| plain_title(&test.name)).collect();
    let origin = |test: &CoveredTest| {
        let file = test.samples.first().map_or(&latest, |(file, _)| file);
        (file.clone(), test.files().map(|(map, _)| *map).collect())
    };
    let origins = tests.iter().map(origin).collect();
    let aliases = tests.into_iter().map(|test| test.names).collect();
    Ok(Some(((latest, run), TestNames { aliases, reported, is_from_bugsjs: false }, origins)))
}

fn warn(run: &mut Run, tests: &[CoveredTest]) {
    let about_those = |code, template, is_meant: fn(&CoveredTest, &Test) -> bool| {
        let meant = tests.iter().zip(&run.tests).filter(|(covered, test)| is_meant(covered, test));
        about(code, meant.map(|(covered, _)| &covered.names[0]), "per-test run", template)
    };
    let unknown = tests.iter().flat_map(|test| &test.samples).filter(|(_, it)| it.has_unknown_counts);
    let warnings = [
        about_those(SeveralTests, SEVERAL, |it, _| it.reports().any(|report| report.ran().count() > 1)),
        about_those(MissingCoverage, EMPTY, |it, test| it.is_empty() && test.outcome != Outcome::Skipped),
        about_those(SetupFailure, HOOKS, |_, test| test.hook),
        warnings::unknown_counts(unknown.map(|(file, _)| &*file.path).dedup()),
    ];
    run.warnings.extend(warnings.into_iter().flatten());
}
