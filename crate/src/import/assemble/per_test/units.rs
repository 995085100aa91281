//! Decides which coverage files make one test.

use indexmap::IndexMap;
use itertools::Itertools;
use percent_encoding::percent_decode_str;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::naming::{home, is_raw, numbers, own_name, stem};
use super::set_aside_whole_suite;
use crate::import::assemble::pile::{Filed, Pile};
use crate::import::coverage::{Coverage, Maps, Sample};
use crate::import::results::Results;
use crate::import::{Inventory, formats, order};
use crate::source::paths::{file_name, folder};

const EMPTY: &str =
    "empty ({}), as nyc writes when it instruments nothing, such as native ES modules: use c8 instead";
const ALSO_WRITTEN: &str = "another form of coverage that is already there";

/// The coverage of what is taken for one test.
#[derive(Default)]
pub struct Unit {
    /// What may stand for its title, the likeliest first. There is at least one.
    pub names: Vec<String>,
    /// The name that its own report would share with it.
    pub key: String,
    pub home: String,
    /// The folder or file that holds it and its like.
    pub series: String,
    /// Its place in the series, or nothing if neither names nor a file's order give one.
    pub position: Vec<u64>,
    pub origin: Origin,
    pub files: Vec<(String, Option<u8>)>,
    /// To be summed.
    pub samples: Vec<Sample>,
    pub reports: Vec<Results>,
    pub is_empty: bool,
    pub has_unknown_counts: bool,
}

/// Where a unit's name comes from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    File,
    Folder,
    JsonKey,
    LcovName,
}

/// Takes all coverage out of the pile, and lists the files that will not be used.
pub fn gather(pile: &mut Pile, maps: &Maps, inventory: &mut Inventory) -> Vec<Unit> {
    take_embedded(pile);
    for filed in pile.coverage.iter_mut().filter(|filed| !filed.value.is_lcov) {
        // `{"coverage": ...}` is a wrapper, not a test's title.
        if let [only] = &mut filed.value.samples[..] {
            only.title.take_if(|title| matches!(&**title, "coverage" | "__coverage__" | "coverageMap"));
        }
    }
    let is_titled = |filed: &Filed<Coverage>| filed.value.samples.iter().any(|sample| sample.title.is_some());
    let (titled, untitled) = std::mem::take(&mut pile.coverage).into_iter().partition(is_titled);
    let mut units = by_path(untitled, inventory);
    units.extend(by_title(titled));
    for unit in &mut units {
        unit.is_empty = unit.samples.iter().all(|sample| maps.of_layout(sample.layout).next().is_none());
        unit.has_unknown_counts = unit.samples.iter().any(|sample| sample.has_unknown_counts);
    }

    // `{}` is a test's coverage only among its like.
    let likeness = |unit: &Unit| (unit.series.clone(), unit.origin as u8);
    let filled: FxHashSet<_> = units.iter().filter(|unit| !unit.is_empty).map(likeness).collect();
    for unit in units.extract_if(.., |unit| unit.is_empty && !filled.contains(&likeness(unit))) {
        unit.files.iter().dedup().for_each(|(path, _)| pile.advise(path, EMPTY, inventory));
    }
    // Tools write the total too, in the folder that holds the tests' files.
    let mut inside: FxHashMap<String, usize> = FxHashMap::default();
    for unit in &units {
        let folders =
            std::iter::successors(Some(&*unit.home), |path| (!path.is_empty()).then(|| folder(path)));
        for path in folders.skip(usize::from(unit.origin == Origin::Folder)) {
            *inside.entry(path.into()).or_default() += 1;
        }
    }
    for unit in
        units.extract_if(.., |unit| unit.origin == Origin::Folder && inside.get(&unit.home) > Some(&1))
    {
        unit.files.iter().for_each(|(path, _)| set_aside_whole_suite(path, pile, inventory));
    }
    order::sort(&mut units, |a, b| (&a.series, &a.position).cmp(&(&b.series, &b.position)));
    units
}

pub fn list_as_used(units: &[Unit], inventory: &mut Inventory) {
    for (path, format) in units.iter().flat_map(|unit| &unit.files).filter(|file| file.1.is_some()).unique() {
        inventory.used(path, formats::name_of(*format));
    }
}

/// A `coverageMap` in a Jest or Vitest report is the whole suite's, unless there is a report per test.
fn take_embedded(pile: &mut Pile) {
    let with_coverage = || pile.results.iter().filter(|filed| filed.value.coverage.is_some());
    let single = with_coverage().filter(|filed| filed.value.ran().count() == 1).count();
    let is_per_test = pile.coverage.is_empty() && single > 1 && single * 2 > with_coverage().count();
    for Filed { path, value, .. } in &mut pile.results {
        match value.coverage.take() {
            // It has no format of its own, since the file is listed as results.
            Some(coverage) if is_per_test => {
                pile.coverage.push(Filed { path: path.clone(), format: None, value: *coverage })
            }
            Some(_) => drop(pile.whole_suite.get_or_insert_with(|| format!("The coverageMap in {path}"))),
            None => {}
        }
    }
}

/// Each entry of an object is a test, and so are all lcov records of one name.
fn by_title(files: Vec<Filed<Coverage>>) -> Vec<Unit> {
    let (mut units, mut lcov_names) = (Vec::<Unit>::new(), FxHashMap::default());
    for Filed { path, format, value } in files {
        let is_alone = value.samples.len() == 1 && !value.is_lcov;
        for (position, mut sample) in (0..).zip(value.samples) {
            let name = sample.title.take().unwrap_or_else(|| "(no name)".into());
            let id = if value.is_lcov {
                *lcov_names.entry(name.clone()).or_insert(units.len())
            } else {
                units.len()
            };
            if id == units.len() {
                let origin = if value.is_lcov { Origin::LcovName } else { Origin::JsonKey };
                let (series, position) = if is_alone {
                    (folder(&path), numbers(own_name(&path)))
                } else {
                    (&*path, vec![position])
                };
                let (home, series) = (home(&path).into(), series.into());
                units.push(Unit {
                    key: name.clone(),
                    names: vec![name],
                    home,
                    series,
                    position,
                    origin,
                    ..Unit::default()
                });
            }
            units[id].files.push((path.clone(), format));
            units[id].samples.push(sample);
        }
    }
    units
}

/// A test's name is its file's, or its folder's if a tool named the file.
fn by_path(files: Vec<Filed<Coverage>>, inventory: &mut Inventory) -> Vec<Unit> {
    let have_one_name = files.len() > 1 && files.iter().map(|filed| file_name(&filed.path)).all_equal();
    let mut groups: IndexMap<(String, String), Vec<Filed<Coverage>>, FxBuildHasher> = IndexMap::default();
    for filed in files {
        let name = if have_one_name { "" } else { own_name(&filed.path) };
        groups.entry((home(&filed.path).into(), name.into())).or_default().push(filed);
    }
    let mut units = Vec::new();
    for ((_, name), files) in groups {
        // The report is made from the raw files, and lcov from the same data as the report.
        let preference = |filed: &Filed<Coverage>| (filed.value.is_lcov, is_raw(&filed.path));
        let (best, first) = (files.iter().map(preference).min(), units.len());
        for filed in files {
            if Some(preference(&filed)) != best {
                inventory.ignored(&filed.path, ALSO_WRITTEN);
                continue;
            }
            if units.len() == first || !is_raw(&filed.path) {
                units.push(named_after(&filed.path, &name));
            }
            if let Some(unit) = units.last_mut() {
                unit.files.push((filed.path, filed.format));
                unit.samples.extend(filed.value.samples);
            }
        }
    }
    units
}

fn named_after(path: &str, own_name: &str) -> Unit {
    let (home, stem) = (home(path), stem(path));
    let (parent, grandparent) = (file_name(home), file_name(folder(home)));
    let (origin, series, key, mut names) = match own_name {
        "" if parent.is_empty() => (Origin::Folder, "", "", vec![path.into()]),
        "" => {
            // An archive may stand for the folder.
            let names = [parent, super::naming::stem(parent), &format!("{grandparent} {parent}"), path];
            (Origin::Folder, folder(home), parent, names.map(String::from).into())
        }
        _ => {
            // A title may itself end in an extension.
            let file = file_name(path);
            let title =
                if stem == file { file } else { file.rsplit_once('.').map_or(file, |(title, _)| title) };
            let names = [title, stem, own_name, file, &format!("{parent} {stem}"), path];
            (Origin::File, folder(path), own_name, names.into_iter().dedup().map(String::from).collect())
        }
    };
    let (key, home, series) = (key.into(), home.into(), series.into());
    // `encodeURIComponent` is a usual way to make a title fit for a file's name.
    let decoded = percent_decode_str(&names[0]).decode_utf8_lossy().into_owned();
    names.extend((decoded != names[0]).then_some(decoded));
    Unit { position: numbers(&names[0]), names, key, home, series, origin, ..Unit::default() }
}
