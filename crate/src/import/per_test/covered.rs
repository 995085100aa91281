//! The coverage of what is taken for one test.

use itertools::Itertools;
use percent_encoding::percent_decode_str;

use super::naming::{home, numbers, stem};
use crate::import::coverage::Sample;
use crate::import::inventory::Found;
use crate::import::outcomes::Titles;
use crate::import::results::Results;
use crate::run::{Outcome, Row, Test};
use crate::source::paths::{file_name, folder};

#[derive(Default)]
pub struct CoveredTest {
    /// Candidates for its title, most likely first. Never empty.
    pub names: Vec<String>,
    pub named_by: NamedBy,
    /// The name that its own report would share with it.
    pub key: String,
    /// The nearest folder around it that a tool did not name.
    pub home: String,
    /// The folder or file that holds it and the tests like it.
    pub series: String,
    /// Its place in the series, or nothing if neither names nor a file's order give one.
    pub position: Vec<u64>,
    /// The samples whose counts are added up.
    pub samples: Vec<Found<Sample>>,
    /// The reports that were written beside its coverage.
    pub reports: Vec<Found<Results>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum NamedBy {
    #[default]
    File,
    Folder,
    JsonKey,
    LcovName,
}

impl CoveredTest {
    /// A test is named by its file, or by its folder if a tool named the file.
    pub fn named_after(path: &str, own_name: &str) -> Self {
        let (home, file) = (home(path), file_name(path));
        let (parent, grandparent) = (file_name(home), file_name(folder(home)));
        // A title may itself end in an extension, and an archive may stand for the folder.
        let title = file.rsplit_once('.').filter(|_| stem(file) != file).map_or(file, |(title, _)| title);
        let (in_parent, in_grandparent) =
            (format!("{parent} {}", stem(file)), format!("{grandparent} {parent}"));
        let (named_by, series, key, names) = match own_name {
            "" if parent.is_empty() => (NamedBy::Folder, "", "", vec![path]),
            "" => (NamedBy::Folder, folder(home), parent, vec![parent, stem(parent), &in_grandparent, path]),
            _ => (
                NamedBy::File,
                folder(path),
                own_name,
                vec![title, stem(file), own_name, file, &in_parent, path],
            ),
        };
        // `encodeURIComponent` is a usual way to make a title fit for a file's name.
        let (position, decoded) = (numbers(names[0]), percent_decode_str(names[0]).decode_utf8_lossy());
        let names = names.iter().copied().chain([&*decoded]).unique().map(String::from).collect();
        Self {
            names,
            named_by,
            key: key.into(),
            home: home.into(),
            series: series.into(),
            position,
            ..Self::default()
        }
    }

    /// The map and the counts of each instrumented file.
    pub fn files(&self) -> impl Iterator<Item = &(u64, Row)> {
        self.samples.iter().flat_map(|(_, sample)| &sample.files)
    }

    pub fn reports(&self) -> impl Iterator<Item = &Results> {
        self.reports.iter().map(|(_, report)| report)
    }

    pub fn is_empty(&self) -> bool {
        self.files().next().is_none()
    }

    /// The outcome is unknown unless it has a report of its own.
    pub fn test(&self) -> Test {
        let unnamed = |outcome| Test::new(&self.names[0], outcome);
        if self.reports.is_empty() {
            return unnamed(Outcome::Unknown);
        }
        let named = Titles::of(self.reports()).find(self.names.iter()).map(|found| found.tests[0]);
        let ran = || self.reports().flat_map(Results::ran);
        // A title that both passed and failed has an unknown outcome, and one of its tests did fail.
        let has_failed = |test: &&Test| matches!(test.outcome, Outcome::Failed | Outcome::Unknown);
        if let Some(failed) = named.filter(has_failed).or_else(|| ran().find(has_failed)) {
            return Test { outcome: Outcome::Failed, ..failed.clone() };
        }
        let only = ran().next().filter(|_| ran().map(|test| &test.name).all_equal());
        let outcome = ran().next().map_or(Outcome::Skipped, |test| test.outcome);
        only.or(named.filter(|test| test.outcome == outcome)).cloned().unwrap_or_else(|| unnamed(outcome))
    }
}
