//! Tells a whole suite's coverage from one test's.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::covered::{CoveredTest, NamedBy};
use super::naming::{home, is_named_as_total};
use crate::import::content::FilesByKind;
use crate::import::coverage::FileMaps;
use crate::import::outcomes::Titles;
use crate::run::LayerKind::Functions;
use crate::source::paths::{file_name, folder};
use crate::warning::WarningCode;

const WHOLE_SUITE: &str = "coverage of a whole suite, not of one test";
const BESIDE_TESTS: &str = "coverage of a whole suite: no test is named like it, and it runs all that the tests \
    do. If it is one test's, name it in a test,outcome CSV";
/// Another tool or another execution may miss a few of the functions that the tests ran.
const LEAST_SHARE: f64 = 0.9;

/// Tools write the total too, in the folder that holds the tests' files.
pub fn remove_totals(tests: &mut Vec<CoveredTest>, contents: &mut FilesByKind) {
    let folders_around = |test: &CoveredTest| {
        let folders =
            std::iter::successors(Some(&*test.home), |path| (!path.is_empty()).then(|| folder(path)));
        folders.skip(usize::from(test.named_by == NamedBy::Folder)).map(String::from).collect_vec()
    };
    let inside = tests.iter().flat_map(folders_around).counts();
    for test in tests.extract_if(.., |it| it.named_by == NamedBy::Folder && inside.get(&it.home) > Some(&1)) {
        set_aside(&test, contents);
    }
}

/// A lone coverage file is taken for a whole suite's, unless results show that it is one test's.
pub fn remove_if_alone(tests: &mut Vec<CoveredTest>, contents: &mut FilesByKind) {
    let ([test], results) = (&tests[..], &contents.results) else { return };
    let has_own_report = !results.is_empty()
        && results.iter().all(|(file, it)| home(&file.path) == test.home && it.ran().count() == 1);
    if !has_own_report && Titles::of(results.iter().map(|(_, it)| it)).find(test.names.iter()).is_none() {
        contents.may_be_one_test =
            results.is_empty() && !test.key.is_empty() && !is_named_as_total(&test.key);
        set_aside(test, contents);
        tests.clear();
    }
}

/// Removes coverage that no result is about, if its name or its size shows it to be a whole suite's.
pub fn remove_unmatched(tests: &mut Vec<CoveredTest>, contents: &mut FilesByKind, maps: &FileMaps) {
    let titles = Titles::of(contents.results.iter().map(|(_, results)| results));
    let is_matched =
        |test: &CoveredTest| !test.reports.is_empty() || titles.find(test.names.iter()).is_some();
    let mut is_test = tests.iter().map(is_matched).collect_vec();
    let reported: usize = contents.results.iter().map(|(_, results)| results.ran().count()).sum();
    let are_too_few = !is_test.contains(&true) && reported > 2 * tests.len();
    if !is_test.contains(&true) {
        // Without results, the largest group of similar files is taken for the tests.
        let longest = tests.iter().map(|test| &test.series).dedup_with_count().max().filter(|(n, _)| *n > 1);
        is_test =
            tests.iter().map(|test| longest.is_some_and(|(_, series)| *series == test.series)).collect();
        is_test.iter_mut().zip(&*tests).for_each(|(it, test)| *it &= !is_named_as_total(&test.key));
    }
    if !are_too_few && !is_test.contains(&false) {
        return;
    }
    let known = || tests.iter().zip(&is_test).filter_map(|(test, is_test)| is_test.then_some(test));
    let (all_run, most_calls) = (functions_run(known(), maps), known().map(|it| calls(it, maps)).max());
    let runs_all = |test: &CoveredTest| {
        let shared = || functions_run([test].into_iter(), maps).intersection(&all_run).count();
        known().nth(1).is_some()
            && Some(calls(test, maps)) > most_calls
            && shared() as f64 >= LEAST_SHARE * all_run.len() as f64
    };
    let is_whole = |(test, is_test): (&CoveredTest, &bool)| {
        let is_titled = matches!(test.named_by, NamedBy::JsonKey | NamedBy::LcovName);
        !is_titled && (are_too_few || !is_test && (is_named_as_total(&test.key) || runs_all(test)))
    };
    let mut is_whole = tests.iter().zip(&is_test).map(is_whole).collect_vec().into_iter();
    for test in tests.extract_if(.., |_| is_whole.next() == Some(true)).collect_vec() {
        set_aside(&test, contents);
        let files = test.samples.iter().filter(|_| !tests.is_empty());
        files.for_each(|(file, _)| file.refuse(BESIDE_TESTS, Some(WarningCode::IgnoredFiles)));
    }
}

fn set_aside(test: &CoveredTest, contents: &mut FilesByKind) {
    for (file, _) in &test.samples {
        file.ignore(WHOLE_SUITE);
        contents.whole_suite.get_or_insert_with(|| file.path.clone());
    }
}

/// Each counter of a function that ran, as its map, its position there and its count.
fn function_counts<'a>(test: &'a CoveredTest, maps: &'a FileMaps) -> impl Iterator<Item = (u64, usize, u64)> {
    test.files().flat_map(|(map, row)| {
        let (elements, cells) =
            (&maps[map].elements, row.iter().map(|(at, count)| (*map, at as usize, count)));
        cells.filter(|&(_, at, _)| elements[at].0 == Functions)
    })
}

fn calls(test: &CoveredTest, maps: &FileMaps) -> u64 {
    function_counts(test, maps).fold(0, |sum, (.., count)| sum.saturating_add(count))
}

/// By file name and line, which is all that different tools and machines agree on.
fn functions_run<'a>(
    tests: impl Iterator<Item = &'a CoveredTest>,
    maps: &'a FileMaps,
) -> FxHashSet<(&'a str, Option<u32>)> {
    let counters = tests.flat_map(|test| function_counts(test, maps)).map(|(map, at, _)| (map, at));
    let functions = FxHashSet::from_iter(counters).into_iter().map(|(map, at)| &maps[&map].elements[at].1);
    functions.map(|function| (file_name(function.path()), function.line)).collect()
}
