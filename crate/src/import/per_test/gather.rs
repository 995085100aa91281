//! Groups coverage files by test.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::covered::{CoveredTest, NamedBy};
use super::naming::{home, is_raw, numbers, own_name};
use crate::import::content::FilesByKind;
use crate::import::coverage::Samples;
use crate::import::inventory::Found;
use crate::source::paths::{file_name, folder};

const EMPTY: &str = "empty ({}), with no coverage in it. If nyc wrote it, it instrumented nothing, as with native ES modules: use c8 instead";

/// Takes all coverage out of `contents`. The tests come series by series.
pub fn tests(contents: &mut FilesByKind) -> Vec<CoveredTest> {
    take_embedded(contents);
    let is_titled = |(_, read): &Found<Samples>| read.samples.iter().any(|sample| sample.title.is_some());
    let (titled, untitled) = std::mem::take(&mut contents.coverage).into_iter().partition(is_titled);
    let mut tests = by_path(untitled);
    tests.extend(by_title(titled));

    // `{}` is a test's coverage only beside similar files that are not empty.
    let kind = |test: &CoveredTest| (test.series.clone(), test.named_by);
    let filled: FxHashSet<_> = tests.iter().filter(|test| !test.is_empty()).map(kind).collect();
    for test in tests.extract_if(.., |test| !filled.contains(&kind(test))) {
        test.samples.iter().for_each(|(file, _)| contents.advise(file, EMPTY));
    }
    tests.sort_by(|a, b| (&a.series, &a.position).cmp(&(&b.series, &b.position)));
    tests
}

/// A `coverageMap` in a Jest or Vitest report is the whole suite's, unless there is a report per test.
fn take_embedded(contents: &mut FilesByKind) {
    let with_coverage = || contents.results.iter().filter(|(_, results)| results.coverage.is_some());
    let single = with_coverage().filter(|(_, results)| results.ran().count() == 1).count();
    let is_per_test = contents.coverage.is_empty() && single > 1 && single * 2 > with_coverage().count();
    for (file, results) in &mut contents.results {
        match results.coverage.take() {
            Some(coverage) if is_per_test => contents.coverage.push((file.clone(), coverage)),
            Some(_) => drop(contents.whole_suite.get_or_insert(format!("The coverageMap in {}", file.path))),
            None => {}
        }
    }
}

/// Each entry of an object is a test, and so are all lcov records of one name.
fn by_title(files: Vec<Found<Samples>>) -> Vec<CoveredTest> {
    let (mut tests, mut lcov_names) = (Vec::new(), FxHashMap::default());
    for (file, Samples { samples, is_lcov, .. }) in files {
        let (path, is_alone) = (&*file.path, samples.len() == 1 && !is_lcov);
        let named_by = if is_lcov { NamedBy::LcovName } else { NamedBy::JsonKey };
        for (position, sample) in (0..).zip(samples) {
            let key = sample.title.clone().unwrap_or_else(|| "(no name)".into());
            let id =
                if is_lcov { *lcov_names.entry(key.clone()).or_insert(tests.len()) } else { tests.len() };
            if id == tests.len() {
                let (series, position) =
                    if is_alone { (folder(path), numbers(own_name(path))) } else { (path, vec![position]) };
                let (names, home, series) = (vec![key.clone()], home(path).into(), series.into());
                tests.push(CoveredTest {
                    names,
                    named_by,
                    key,
                    home,
                    series,
                    position,
                    ..Default::default()
                });
            }
            tests[id].samples.push((file.clone(), sample));
        }
    }
    tests
}

/// Each file is a test, except that the raw files of one test's processes are summed.
fn by_path(files: Vec<Found<Samples>>) -> Vec<CoveredTest> {
    let have_one_name = files.len() > 1 && files.iter().map(|(file, _)| file_name(&file.path)).all_equal();
    let name = |path: &str| if have_one_name { String::new() } else { own_name(path).into() };
    let place = |(file, _): &Found<Samples>| (home(&file.path).to_owned(), name(&file.path));
    // The report is made from the raw files, and lcov from the same data as the report.
    let preference = |(file, read): &Found<Samples>| (read.is_lcov, is_raw(&file.path));
    let best = files.iter().map(|found| (place(found), preference(found))).into_grouping_map().min();
    let (mut tests, mut raw) = (Vec::new(), FxHashMap::default());
    for found in files {
        let (place, (is_lcov, is_raw), (file, read)) = (place(&found), preference(&found), found);
        if best[&place] != (is_lcov, is_raw) {
            file.ignore("another form of coverage that is already there");
            continue;
        }
        let id = if is_raw { *raw.entry(place.clone()).or_insert(tests.len()) } else { tests.len() };
        tests.extend((id == tests.len()).then(|| CoveredTest::named_after(&file.path, &place.1)));
        tests[id].samples.extend(read.samples.into_iter().map(|sample| (file.clone(), sample)));
    }
    tests
}
