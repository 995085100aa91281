//! A load in steps, so that callers can show progress and share the work between threads.

use super::assemble;
use super::error::{ImportError, malformed};
use super::inventory::{Conflict, Inventory};
use super::partial::PartialLoad;
use super::reader::Reader;
use crate::case::{Baseline, Case};
use crate::limits::Limit;
use crate::run::Run;
use crate::unpack::{Entry, Input, Unpacker, Visitor};

/// Large batches save reads and messages.
const BATCH_BYTES: u64 = 2 << 20;
/// The last ones are smaller, so that threads finish together.
const LAST_BATCH_BYTES: u64 = 512 << 10;
const BATCH_ENTRIES: usize = 512;

/// Splits inputs into batches and reads the ones it is asked to.
///
/// Loaders given the same inputs make the same batches. So threads can each read some, [`Loader::take`] what
/// they have read, and have one loader [`Loader::merge`] it.
pub struct Loader {
    /// Whether inputs that cannot be shown to belong together are used all the same.
    pub force: bool,
    batches: Vec<Vec<Entry>>,
    /// Apart from the rest, or every thread would report the same skipped files.
    skipped: PartialLoad,
    unpacker: Unpacker<Reader>,
}

/// How a load ended. The inventory helps most when there is no case.
#[derive(Debug)]
pub struct Loaded {
    /// The case, or why there is none.
    pub case: Result<Case, ImportError>,
    /// What each file was taken for.
    pub inventory: Inventory,
}

/// Reads inputs on this thread.
pub fn load(inputs: Vec<Input>) -> Result<Case, ImportError> {
    let mut loader = Loader::new(inputs)?;
    (0..loader.batch_count()).try_for_each(|batch| loader.read_batch(batch))?;
    loader.finish().case
}

impl Loader {
    /// Lists the inputs, reading no more than the directories of large zips.
    pub fn new(inputs: Vec<Input>) -> Result<Self, ImportError> {
        let (mut entries, mut skipper) = (Vec::new(), Reader::default());
        for input in inputs {
            entries.extend(input.into_entries()?);
        }
        skipper.choose(&mut entries);
        // Large entries first, so that no thread is left with one when the others have finished.
        entries.sort_by_key(|entry| entry.size < BATCH_BYTES / 2);
        let (mut batches, mut bytes) = (Vec::<Vec<Entry>>::new(), 0_u64);
        let mut left = entries.iter().map(|entry| entry.size).fold(0, u64::saturating_add);
        for entry in entries {
            (bytes, left) = (bytes.saturating_add(entry.size), left.saturating_sub(entry.size));
            let most = (left / 8).clamp(LAST_BATCH_BYTES, BATCH_BYTES);
            match batches.last_mut().filter(|batch| bytes < most && batch.len() < BATCH_ENTRIES) {
                Some(batch) => batch.push(entry),
                None => {
                    bytes = entry.size;
                    batches.push(vec![entry]);
                }
            }
        }
        Ok(Self { force: false, batches, skipped: skipper.partial, unpacker: Unpacker::default() })
    }

    pub fn batch_count(&self) -> usize {
        self.batches.len()
    }

    pub fn read_batch(&mut self, batch: usize) -> Result<(), ImportError> {
        let entries = self.batches.get(batch).map_or(&[][..], Vec::as_slice);
        Entry::prefetch(entries);
        entries.iter().try_for_each(|entry| self.unpacker.walk(entry))
    }

    /// Gives up what has been read, as bytes for another loader of the same build.
    pub fn take(&mut self) -> Result<Vec<u8>, ImportError> {
        let partial = std::mem::take(&mut self.unpacker.visitor.partial);
        Ok(postcard::to_allocvec(&partial).map_err(|_| Limit::Memory)?)
    }

    /// Adds what another loader has read.
    pub fn merge(&mut self, taken: &[u8]) -> Result<(), ImportError> {
        let unreadable = |cause| malformed(cause).in_file("A reading thread's result", "a partial load");
        Ok(self.unpacker.visitor.partial.merge(postcard::from_bytes(taken).map_err(unreadable)?)?)
    }

    /// Puts the case together.
    pub fn finish(self) -> Loaded {
        let force = self.force;
        let (case, inventory) = assemble::case(self.into_partial(), force);
        Loaded { case, inventory }
    }

    /// What has been read, as the earlier run that today's is compared with, and the conflict that `force` let pass.
    pub fn finish_as_baseline(self, today: &Run) -> Result<(Baseline, Option<Conflict>), ImportError> {
        let force = self.force;
        let (baseline, conflict) = assemble::baseline(self.into_partial(), today)?;
        ImportError::check(if force { &[] } else { conflict.as_slice() })?;
        Ok((baseline, conflict))
    }

    /// The files are sorted, so that the order in which they were read leaves no trace.
    fn into_partial(self) -> PartialLoad {
        let mut partial = self.unpacker.visitor.partial;
        partial.found.extend(self.skipped.found);
        partial.found.sort_by(|(a, _), (b, _)| (&a.path, a.order).cmp(&(&b.path, b.order)));
        partial
    }
}
