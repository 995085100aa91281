//! Istanbul's coverage of one file.

use rustc_hash::FxHashMap;
use serde::de::{Error, IgnoredAny, MapAccess};

use super::entries::{ById, FromEntries, Object};
use super::places::{Branch, Function, Range};
use super::source_map::{Mapper, SourceMap};
use crate::import::coverage::CountedFile;
use crate::run::LayerKind::{Branches, Functions, Statements};
use crate::source::paths;

/// What V8-based tools call the whole of a file that was never loaded.
const NOT_A_FUNCTION: &str = "(empty-report)";

/// A value in the outermost object: one file's coverage, or else a test's files.
#[derive(Default)]
pub struct Entry {
    pub file: Option<Box<FileCoverage>>,
    pub files: Vec<CountedFile>,
}

/// A count is null where a faulty merge left NaN.
#[derive(Default)]
pub struct FileCoverage {
    functions: Option<ById<Function>>,
    function_counts: Option<ById<Option<f64>>>,
    statements: Option<ById<Range>>,
    statement_counts: Option<ById<Option<f64>>>,
    branches: Option<ById<Branch>>,
    branch_counts: Option<ById<Option<Vec<Option<f64>>>>>,
    source_map: Option<SourceMap>,
}

impl<'de> FromEntries<'de> for Entry {
    type Key = String;

    fn add<A: MapAccess<'de>>(&mut self, key: String, map: &mut A) -> Result<(), A::Error> {
        let file = &mut self.file;
        match &*key {
            "fnMap" => file.get_or_insert_default().functions = map.next_value()?,
            "f" => file.get_or_insert_default().function_counts = map.next_value()?,
            "statementMap" => file.get_or_insert_default().statements = map.next_value()?,
            "s" => file.get_or_insert_default().statement_counts = map.next_value()?,
            "branchMap" => file.get_or_insert_default().branches = map.next_value()?,
            "b" => file.get_or_insert_default().branch_counts = map.next_value()?,
            "inputSourceMap" => file.get_or_insert_default().source_map = map.next_value()?,
            // Serialising one of Istanbul's classes leaves this wrapper.
            "data" => Object(*self) = map.next_value()?,
            path if file.is_none() && path.contains(['.', '/', '\\']) => {
                let Object(Self { file, files }) = map.next_value()?;
                self.files.extend(file.map(|file| file.counted(path)).transpose().map_err(Error::custom)?);
                self.files.extend(files);
            }
            _ => drop(map.next_value::<IgnoredAny>()?),
        }
        Ok(())
    }
}

impl FileCoverage {
    /// Pairs places with counts, and moves them to the original source if there is a map to it.
    pub fn counted(self, path: &str) -> Result<CountedFile, String> {
        let (file, mut counted) = (paths::normalised(path).into(), CountedFile::default());
        let functions = paired(path, self.functions, self.function_counts, ["fnMap", "f"])?;
        let counts_from_one = functions.first().is_some_and(|(id, ..)| *id == 1);
        for (_, function, count) in functions {
            counted.counters.push((Functions, function.element(&file, counts_from_one), count));
        }
        counted.counters.retain(|(_, function, _)| function.name != NOT_A_FUNCTION);
        // Tools that count only functions leave `s` empty.
        let has_places = self.statements.as_ref().is_some_and(|places| !places.0.is_empty());
        if self.statement_counts.as_ref().map_or(has_places, |counts| !counts.0.is_empty()) {
            for (_, range, count) in
                paired(path, self.statements, self.statement_counts, ["statementMap", "s"])?
            {
                counted.counters.push((Statements, range.element(&file), count));
            }
        }
        let mut taken = FxHashMap::from_iter(self.branch_counts.unwrap_or_default().0);
        for (id, branch) in self.branches.unwrap_or_default().0 {
            let counts =
                taken.remove(&id).flatten().unwrap_or_default().into_iter().map(|it| it.unwrap_or(f64::NAN));
            let arms = counts
                .enumerate()
                .filter_map(|(index, count)| Some((Branches, branch.arm(index, &file)?, count)));
            counted.counters.extend(arms);
        }
        if let Some(map) = self.source_map {
            Mapper::new(map, &file)
                .ok_or_else(|| format!("{path} has an invalid inputSourceMap"))?
                .apply(&mut counted);
        }
        Ok(counted)
    }
}

/// Each place with its id and count. A place with no counter was not run.
fn paired<P>(
    path: &str,
    places: Option<ById<P>>,
    counts: Option<ById<Option<f64>>>,
    [places_field, counts_field]: [&str; 2],
) -> Result<Vec<(u32, P, f64)>, String> {
    let lacks = |what: &str| format!("the entry of {path} has no {what}");
    let Object(places) = places.ok_or_else(|| lacks(places_field))?;
    let mut counts = FxHashMap::from_iter(counts.ok_or_else(|| lacks(counts_field))?.0);
    let mut count = |id| counts.remove(&id).map_or(0.0, |count| count.unwrap_or(f64::NAN));
    let paired = places.into_iter().map(|(id, place)| (id, place, count(id))).collect();
    counts.into_keys().min().map_or(Ok(paired), |id| Err(lacks(&format!("place for its counter {id}"))))
}
