//! A load in steps, so that callers can show progress and share the work between threads.

use std::ops::Range;

use super::partial::PartialRun;
use super::reader::Reader;
use super::{ImportError, Inventory, assemble};
use crate::case::{Baseline, Case};
use crate::limits::Limit;
use crate::run::Run;
use crate::unpack::{Entry, Input, Unpacker, Visitor};

const BATCH_BYTES: u64 = 512 << 10;
const BATCH_ENTRIES: usize = 512;

/// Splits inputs into batches and reads the ones it is asked to.
///
/// Loaders given the same inputs make the same batches. So threads can each read some, [`Loader::take`] what
/// they have read, and have one loader [`Loader::merge`] it.
pub struct Loader {
    entries: Vec<Entry>,
    batches: Vec<Range<usize>>,
    /// Apart from the rest, or every thread would report the same skipped files.
    skipped: PartialRun,
    unpacker: Unpacker,
    reader: Reader,
}

/// How a load ended. The inventory helps most when there is no run.
#[derive(Debug)]
pub struct Loaded {
    /// The case, or why there is none.
    pub case: Result<Case, ImportError>,
    /// What each file was taken for.
    pub inventory: Inventory,
}

impl Loader {
    /// Lists the inputs, reading no more than the directories of large zips.
    pub fn new(inputs: Vec<Input>) -> Result<Self, ImportError> {
        let mut entries = Vec::new();
        for input in inputs {
            entries.extend(input.into_entries()?);
        }
        let mut reader = Reader::default();
        reader.choose(&mut entries);
        let skipped = reader.take();
        // Large entries first, so that no thread is left with one when the others have finished.
        let large: Vec<_> = entries.extract_if(.., |entry| entry.size >= BATCH_BYTES / 2).collect();
        let large_count = large.len();
        entries.extend(large);
        entries.rotate_right(large_count);
        Ok(Self { batches: batches_of(&entries), entries, skipped, unpacker: Unpacker::default(), reader })
    }

    /// How many batches there are.
    pub fn batch_count(&self) -> usize {
        self.batches.len()
    }

    /// Reads one batch.
    pub fn read_batch(&mut self, batch: usize) -> Result<(), ImportError> {
        let entries = &self.entries[self.batches.get(batch).cloned().unwrap_or_default()];
        entries.iter().try_for_each(|entry| self.unpacker.walk(entry, &mut self.reader))
    }

    /// Gives up what has been read, as bytes for another loader of the same build.
    pub fn take(&mut self) -> Result<Vec<u8>, ImportError> {
        Ok(postcard::to_allocvec(&self.reader.take()).map_err(|_| Limit::Memory)?)
    }

    /// Adds what another loader has read.
    pub fn merge(&mut self, taken: &[u8]) -> Result<(), ImportError> {
        let other = postcard::from_bytes(taken).map_err(|cause| ImportError::MalformedFile {
            path: "A reading thread's result".into(),
            format: "a partial run",
            cause: cause.to_string(),
        })?;
        Ok(self.reader.partial.merge(other)?)
    }

    /// Puts the run together.
    pub fn finish(self) -> Loaded {
        let mut inventory = Inventory::default();
        let case = self.into_partial().and_then(|partial| assemble::case(partial, &mut inventory));
        Loaded { case, inventory }
    }

    /// What has been read, as the earlier run that today's is compared with.
    pub fn finish_as_baseline(self, today: &Run) -> Result<Baseline, ImportError> {
        assemble::baseline(self.into_partial()?, today)
    }

    fn into_partial(mut self) -> Result<PartialRun, ImportError> {
        self.reader.partial.merge(self.skipped)?;
        Ok(self.reader.partial)
    }
}

fn batches_of(entries: &[Entry]) -> Vec<Range<usize>> {
    let (mut batches, mut start, mut bytes) = (Vec::new(), 0, 0_u64);
    for (index, entry) in entries.iter().enumerate() {
        bytes = bytes.saturating_add(entry.size);
        let end = index + 1;
        if bytes >= BATCH_BYTES || end - start == BATCH_ENTRIES || end == entries.len() {
            batches.push(start..end);
            (start, bytes) = (end, 0);
        }
    }
    batches
}
