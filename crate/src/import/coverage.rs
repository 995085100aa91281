//! Coverage that does not yet belong to a test: what Istanbul's JSON and lcov hold.
//!
//! Every such file repeats the maps of all the code. Maps are therefore kept once, by fingerprint, and a file
//! is left with its counts alone.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::limits::Limit;
use crate::run::{Element, LayerKind, Row, RowWriter};

/// What the counters of one instrumented file count.
#[derive(Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct FileMap {
    pub elements: Vec<(LayerKind, Element)>,
    /// Paths and texts, where a source map brings them.
    pub sources: Vec<(Arc<str>, String)>,
}

/// Maps by fingerprint.
pub type FileMaps = FxHashMap<u64, FileMap>;

/// One instrumented file while it is being read.
#[derive(Default)]
pub struct CountedFile {
    /// A count that is negative or not a number is unknown.
    pub counters: Vec<(LayerKind, Element, f64)>,
    pub sources: Vec<(Arc<str>, String)>,
}

/// The counters of one execution.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// The test's name, if the file itself gives one.
    pub title: Option<String>,
    /// For each instrumented file, its map's fingerprint and its counts by position in that map.
    pub files: Vec<(u64, Row)>,
    pub has_unknown_counts: bool,
}

/// The samples of one coverage file.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Samples {
    pub samples: Vec<Sample>,
    /// Emptied when the file joins a partial load, which keeps the maps of all files together.
    pub maps: FileMaps,
    pub cell_count: u64,
    /// If a tool wrote both lcov and Istanbul's JSON, the JSON is used, since it has more detail.
    pub is_lcov: bool,
    pub may_be_cut: bool,
}

impl Samples {
    /// Starts a sample, and gives its index.
    pub fn start(&mut self, title: Option<String>) -> Result<usize, Limit> {
        self.samples.push(Sample { title, ..Sample::default() });
        Limit::Tests.check(self.samples.len() as u64).map(|()| self.samples.len() - 1)
    }

    pub fn add_file(&mut self, sample: usize, file: CountedFile) -> Result<(), Limit> {
        let (sample, mut row) = (&mut self.samples[sample], RowWriter::default());
        let mut map = FileMap { elements: Vec::with_capacity(file.counters.len()), sources: file.sources };
        for (position, (kind, element, count)) in (0..).zip(file.counters) {
            let is_known = count >= 0.0 && count.fract() == 0.0;
            sample.has_unknown_counts |= !is_known;
            row.push(position, if is_known { count as u64 } else { 0 });
            map.elements.push((kind, element));
        }
        let (fingerprint, row) = (fingerprint(&map), row.finish()?);
        self.maps.entry(fingerprint).or_insert(map);
        self.cell_count += row.len() as u64;
        sample.files.push((fingerprint, row));
        Limit::Counts.check(self.cell_count)
    }
}

/// A hash that is the same on every thread.
pub fn fingerprint(value: &impl std::hash::Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}
