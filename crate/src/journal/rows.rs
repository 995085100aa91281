//! Adds up the chunks of each test and shared row.

use enum_map::EnumMap;

use super::JournalError;
use super::elements::{Counted, Elements};
use super::thread::{ChunkReader, Journals, RowId};
use super::traces::{RowTraces, TraceMerger};
use crate::limits::Limit;
use crate::run::{ElementId, Row, RowWriter, TraceKind};

/// One row's counts of one list of elements. It costs what ran, however long the list is.
struct Tally {
    totals: Vec<u64>,
    /// A bit for each element that ran, and the words that have one. Sorting those is quicker than sorting ids.
    ran: Vec<u64>,
    used_words: Vec<u32>,
}

impl Tally {
    fn new(size: usize) -> Self {
        Self { totals: vec![0; size], ran: vec![0; size.div_ceil(64)], used_words: Vec::new() }
    }

    #[inline]
    fn add(&mut self, id: ElementId, count: u64) {
        let (total, word) = (&mut self.totals[id as usize], &mut self.ran[id as usize / 64]);
        *total = total.saturating_add(count);
        if *word == 0 {
            self.used_words.push(id / 64);
        }
        *word |= 1 << (id % 64);
    }

    fn take(&mut self, writer: &mut RowWriter) -> Result<Row, Limit> {
        self.used_words.sort_unstable();
        for word in self.used_words.drain(..) {
            let mut bits = std::mem::take(&mut self.ran[word as usize]);
            while bits != 0 {
                let id = word * 64 + bits.trailing_zeros();
                writer.push(id, std::mem::take(&mut self.totals[id as usize]));
                bits &= bits - 1;
            }
        }
        writer.finish()
    }
}

#[derive(Default)]
pub struct Coverage {
    pub counts: EnumMap<Counted, Row>,
    /// Positions in [`Journals::keys`].
    pub keys: Vec<usize>,
    pub traces: RowTraces,
    pub truncated: Vec<TraceKind>,
}

pub struct RowReader<'a> {
    journals: &'a Journals,
    elements: &'a Elements,
    chunks: ChunkReader,
    tallies: EnumMap<Counted, Tally>,
    writer: RowWriter,
    cells: u64,
    pub traces: TraceMerger<'a>,
}

impl<'a> RowReader<'a> {
    pub fn new(journals: &'a Journals, elements: &'a Elements) -> Self {
        let size =
            |kind| if kind == Counted::Lookups { elements.lookup_count } else { elements.lists[kind].len() };
        Self {
            journals,
            elements,
            chunks: ChunkReader::default(),
            tallies: EnumMap::from_fn(|kind| Tally::new(size(kind))),
            writer: RowWriter::default(),
            cells: 0,
            traces: TraceMerger::new(journals, elements),
        }
    }

    /// The sum of some rows. `also_called` are functions that ran, even if no probe saw it.
    pub fn coverage(&mut self, rows: &[RowId], also_called: &[ElementId]) -> Result<Coverage, JournalError> {
        self.sum(rows, also_called, true)
    }

    /// The same without lookups and traces, for rows that count for no test.
    pub fn counts(&mut self, rows: &[RowId]) -> Result<Coverage, JournalError> {
        self.sum(rows, &[], false)
    }

    fn sum(
        &mut self,
        rows: &[RowId],
        also_called: &[ElementId],
        is_charged: bool,
    ) -> Result<Coverage, JournalError> {
        let mut coverage = Coverage::default();
        self.chunks.each(self.journals, rows, |thread, chunk| {
            for (slot, count) in chunk.counts() {
                for &(kind, id) in self.elements.targets(thread, slot) {
                    self.tallies[kind].add(id, count);
                }
            }
            if !is_charged {
                return;
            }
            let known = &self.journals.threads[thread].keys;
            coverage.keys.extend(chunk.keys.iter().filter_map(|&key| known.clone().nth(key as usize)));
            self.traces.add(thread, chunk, &mut coverage.traces);
            coverage.truncated.extend(chunk.truncated());
        })?;
        let functions = &mut self.tallies[Counted::Functions];
        also_called.iter().for_each(|&id| functions.add(id, u64::from(functions.totals[id as usize] == 0)));
        for (kind, tally) in &mut self.tallies {
            coverage.counts[kind] = tally.take(&mut self.writer)?;
            self.cells += coverage.counts[kind].len() as u64;
        }
        Limit::Counts.check(self.cells)?;
        let truncated =
            [TraceKind::Calls, TraceKind::Stacks].into_iter().filter(|it| coverage.truncated.contains(it));
        Ok(Coverage { truncated: truncated.collect(), traces: coverage.traces.sorted(), ..coverage })
    }
}
