//! Reads each thread's events. Its coverage stays on disk until it is needed.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::chunk::Chunk;
use super::events::{Event, IDLE_ROW, ResultId, RowNumber, SlotOrder, TestResult, Time};
use super::{JournalError, damaged, parse_json};
use crate::source::paths::base_name;
use crate::unpack::{Input, Source, sequential};
use crate::warning::WarningCode;

/// A position in [`Journals::threads`].
pub type ThreadId = usize;
/// A position in [`Journals::rows`].
pub type RowId = usize;

#[derive(Debug, Clone, Copy)]
pub struct ChunkPlace {
    pub thread: ThreadId,
    offset: u64,
    bytes: u32,
}

#[derive(Debug, Default)]
pub struct JournalRow {
    pub name: String,
    /// The suite or test whose inner tests it counts for.
    pub shared_with: Option<ResultId>,
    pub opened_at: Time,
    pub closed_at: Time,
    pub chunks: Vec<ChunkPlace>,
    /// The slot of the last loop that it spent long in.
    pub last_loop: Option<u32>,
    /// The tests whose late work may have changed its outcome or its coverage.
    pub leaks: Vec<String>,
    /// Time spent on instrumenting the files that it loaded.
    pub instrumenting: Time,
}

/// What a thread ran outside tests of its own, up to a message that it sent.
pub struct Message {
    pub at: Time,
    pub to_client: bool,
    pub chunks: Vec<ChunkPlace>,
}

#[derive(Default)]
pub struct Thread {
    pub name: String,
    pub started_at: Time,
    pub ancestors: Vec<String>,
    /// The keys of its scripts, in the order of their slots.
    pub scripts: Vec<String>,
    pub tree: Vec<i32>,
    /// Its part of [`Journals::keys`].
    pub keys: Range<usize>,
    /// In the order of opening, the idle row first.
    pub rows: IndexMap<RowNumber, RowId, FxBuildHasher>,
    pub results: IndexMap<ResultId, TestResult, FxBuildHasher>,
    pub orders: FxHashMap<ResultId, SlotOrder>,
    pub messages: Vec<Message>,
    pub problems: Vec<(WarningCode, String)>,
}

impl Thread {
    pub fn row(&self, number: Option<RowNumber>) -> Option<RowId> {
        self.rows.get(&number?).copied()
    }

    pub fn idle_row(&self) -> RowId {
        self.rows[&IDLE_ROW]
    }
}

pub struct LookedUpKey {
    pub thread: ThreadId,
    pub slot: u32,
    /// None stands for any key.
    pub key: Option<String>,
}

/// The journals of all threads.
#[derive(Default)]
pub struct Journals {
    pub threads: Vec<Thread>,
    pub rows: Vec<JournalRow>,
    pub keys: Vec<LookedUpKey>,
    sources: Vec<Rc<dyn Source>>,
}

impl Journals {
    /// Adds a journal, up to wherever a kill cut it short.
    pub fn add(&mut self, Input { path, source, .. }: Input) -> Result<(), JournalError> {
        let mut thread = Thread { name: base_name(&path).into(), ..Thread::default() };
        self.open(&mut thread, IDLE_ROW, JournalRow::default());
        let mut reader = BufReader::with_capacity(1 << 16, sequential(&*source));
        let (mut line, mut offset, first_key) = (Vec::new(), 0, self.keys.len());
        while reader.read_until(b'\n', &mut line).map_err(damaged)? > 0 && line.ends_with(b"\n") {
            offset += line.len() as u64;
            let event = parse_json(str::from_utf8(&line).map_err(damaged)?)?;
            line.clear();
            let chunk = if let Event::Coverage { bytes, .. } = event { bytes.into() } else { 0 };
            if io::copy(&mut reader.by_ref().take(chunk), &mut io::sink()).map_err(damaged)? == chunk {
                self.apply(&mut thread, event, offset);
                offset += chunk;
            }
        }
        self.threads.push(Thread { keys: first_key..self.keys.len(), ..thread });
        self.sources.push(source.clone());
        Ok(())
    }

    fn open(&mut self, thread: &mut Thread, number: RowNumber, row: JournalRow) {
        thread.rows.insert(number, self.rows.len());
        self.rows.push(row);
    }

    fn apply(&mut self, thread: &mut Thread, event: Event, offset: u64) {
        let mut in_row = |number: RowNumber, alter: &mut dyn FnMut(&mut JournalRow)| {
            if let Some(row) = thread.row(Some(number)) {
                alter(&mut self.rows[row]);
            }
        };
        match event {
            Event::Start { at, ancestors } => (thread.started_at, thread.ancestors) = (at, ancestors),
            Event::Script { key } => thread.scripts.push(key),
            Event::Keys { keys } => {
                let thread = self.threads.len();
                self.keys.extend(keys.into_iter().map(|(slot, key)| LookedUpKey { thread, slot, key }));
            }
            Event::Tree { nodes } => thread.tree.extend(nodes),
            Event::Open { row, at, name, shared_with } => {
                let (opened_at, closed_at) = (at, Time::INFINITY);
                self.open(
                    thread,
                    row,
                    JournalRow { name, shared_with, opened_at, closed_at, ..JournalRow::default() },
                );
            }
            Event::Close { row, at } => in_row(row, &mut |row| row.closed_at = at),
            Event::Coverage { row, bytes } => {
                let place = ChunkPlace { thread: self.threads.len(), offset, bytes };
                in_row(row, &mut |row| row.chunks.push(place));
            }
            Event::Loop { row, slot } => in_row(row, &mut |row| row.last_loop = Some(slot)),
            Event::Leak { test, affected } => {
                affected.into_iter().for_each(|row| in_row(row, &mut |row| row.leaks.push(test.clone())));
            }
            Event::Message { at, to_client } => {
                let chunks = std::mem::take(&mut self.rows[thread.idle_row()].chunks);
                thread.messages.push(Message { at, to_client, chunks });
            }
            Event::Instrumented { took } => {
                let running =
                    thread.rows.values().last().filter(|&&row| self.rows[row].closed_at.is_infinite());
                self.rows[running.copied().unwrap_or(thread.idle_row())].instrumenting += took;
            }
            Event::Order { result, order } => drop(thread.orders.insert(result, order)),
            Event::Result { result } => drop(thread.results.insert(result.id, *result)),
            Event::Problem { problem, subject } => thread.problems.push((problem, subject)),
        }
    }
}

/// Reads chunk after chunk into the same memory.
#[derive(Default)]
pub struct ChunkReader {
    bytes: Vec<u8>,
    chunk: Chunk,
}

impl ChunkReader {
    pub fn each(
        &mut self,
        journals: &Journals,
        rows: &[RowId],
        mut visit: impl FnMut(ThreadId, &Chunk),
    ) -> Result<(), JournalError> {
        for place in rows.iter().flat_map(|&row| &journals.rows[row].chunks) {
            self.bytes.resize(place.bytes as usize, 0);
            let read =
                journals.sources[place.thread].read_at(&mut self.bytes, place.offset).map_err(damaged)?;
            self.chunk.decode(&self.bytes[..read])?;
            visit(place.thread, &self.chunk);
        }
        Ok(())
    }
}
