//! Coverage that does not yet belong to a test: what Istanbul's JSON and lcov hold.
//!
//! Every such file repeats the maps of all the code. Maps are therefore kept once, by fingerprint, and a file
//! is left with its counts alone.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::limits::Limit;
use crate::run::{Row, RowWriter};

/// Where a function or statement is. Statements have no name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    pub file: Arc<str>,
    pub name: Box<str>,
    pub line: Option<u32>,
    pub column: Option<i32>,
    pub end_line: Option<u32>,
    pub end_column: Option<i32>,
}

/// What the counters of one instrumented file count.
#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileMap {
    pub functions: Vec<Place>,
    pub statements: Vec<Place>,
    /// Paths and texts, where a source map brings them.
    pub sources: Vec<(Arc<str>, String)>,
}

/// Maps by fingerprint, which is the same on every thread.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Maps {
    pub files: FxHashMap<u64, FileMap>,
    /// The file maps of a sample, in its order.
    layouts: FxHashMap<u64, Vec<u64>>,
}

impl Maps {
    pub fn extend(&mut self, other: Self) {
        self.files.extend(other.files);
        self.layouts.extend(other.layouts);
    }

    /// The fingerprints and maps of a layout's files.
    pub fn of_layout(&self, layout: u64) -> impl Iterator<Item = (u64, &FileMap)> {
        let files = self.layouts.get(&layout).into_iter().flatten();
        files.filter_map(|&file| Some((file, self.files.get(&file)?)))
    }
}

/// The counters of one execution.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// The test's name, if the file itself gives one.
    pub title: Option<String>,
    pub layout: u64,
    /// Counts by position among the layout's functions.
    pub functions: Row,
    /// Counts by position among the layout's statements.
    pub statements: Row,
    pub has_unknown_counts: bool,
}

/// The samples of one file.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub samples: Vec<Sample>,
    /// Emptied when the piece joins a partial run, which keeps the maps of all pieces together.
    pub maps: Maps,
    /// lcov says less than Istanbul's JSON, which tools write beside it.
    pub is_lcov: bool,
}

impl Coverage {
    pub fn cell_count(&self) -> u64 {
        self.samples.iter().map(|sample| (sample.functions.len() + sample.statements.len()) as u64).sum()
    }
}

/// One instrumented file's places with their counts.
#[derive(Default)]
pub struct CountedFile {
    pub functions: Vec<(Place, u64)>,
    pub statements: Vec<(Place, u64)>,
    pub sources: Vec<(Arc<str>, String)>,
    pub has_unknown_counts: bool,
}

/// Builds a sample file by file.
#[derive(Default)]
pub struct SampleWriter {
    layout: Vec<u64>,
    functions: Positions,
    statements: Positions,
    has_unknown_counts: bool,
}

#[derive(Default)]
struct Positions {
    row: RowWriter,
    next: u32,
}

impl Positions {
    fn append(&mut self, counted: Vec<(Place, u64)>) -> Vec<Place> {
        let places = counted.into_iter().map(|(place, count)| {
            self.row.push(self.next, count);
            self.next += 1;
            place
        });
        places.collect()
    }
}

impl SampleWriter {
    pub fn add(&mut self, file: CountedFile, maps: &mut Maps) -> Result<(), Limit> {
        let functions = self.functions.append(file.functions);
        let statements = self.statements.append(file.statements);
        Limit::Elements.check(u64::from(self.functions.next) + u64::from(self.statements.next))?;
        let map = FileMap { functions, statements, sources: file.sources };
        let fingerprint = fingerprint(&map);
        maps.files.entry(fingerprint).or_insert(map);
        self.layout.push(fingerprint);
        self.has_unknown_counts |= file.has_unknown_counts;
        Ok(())
    }

    pub fn finish(mut self, title: Option<String>, maps: &mut Maps) -> Result<Sample, Limit> {
        let layout = fingerprint(&self.layout);
        maps.layouts.insert(layout, self.layout);
        let (functions, statements) = (self.functions.row.finish()?, self.statements.row.finish()?);
        Ok(Sample { title, layout, functions, statements, has_unknown_counts: self.has_unknown_counts })
    }
}

fn fingerprint(value: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
