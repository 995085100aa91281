//! What ran while one row was charged.
//!
//! A chunk is five lists of variable-length integers, each after its length:
//!
//! | List | Content |
//! |---|---|
//! | Counts | Slot and count, alternating. A slot may come more than once |
//! | Keys | Positions among the thread's looked-up keys |
//! | Stacks | Nodes of the thread's stack tree |
//! | Call sets | For each set: its length, the slots of the callees on one receiver, and that of their caller |
//! | Truncated | 0 for stacks, 1 for calls |

use super::{JournalError, damaged};
use crate::run::{TraceKind, read_varint};

#[derive(Default)]
pub struct Chunk {
    counts: Vec<u64>,
    pub keys: Vec<u64>,
    pub stacks: Vec<u64>,
    call_sets: Vec<u64>,
    truncated: Vec<u64>,
}

impl Chunk {
    /// Replaces the content, keeping the memory.
    pub fn decode(&mut self, mut bytes: &[u8]) -> Result<(), JournalError> {
        for list in
            [&mut self.counts, &mut self.keys, &mut self.stacks, &mut self.call_sets, &mut self.truncated]
        {
            read_list(&mut bytes, list).ok_or_else(|| damaged("a test's coverage ends early"))?;
        }
        Ok(())
    }

    /// `(slot, count)` pairs.
    pub fn counts(&self) -> impl Iterator<Item = (u32, u64)> {
        self.counts.as_chunks().0.iter().map(|&[slot, count]| (slot as u32, count))
    }

    /// Each set's slots, the caller's last.
    pub fn call_sets(&self) -> impl Iterator<Item = &[u64]> {
        let mut rest = &self.call_sets[..];
        std::iter::from_fn(move || {
            let length = *rest.split_off_first()?;
            rest.split_off(..length as usize)
        })
    }

    pub fn truncated(&self) -> impl Iterator<Item = TraceKind> {
        self.truncated.iter().map(|&kind| if kind == 0 { TraceKind::Stacks } else { TraceKind::Calls })
    }
}

fn read_list(bytes: &mut &[u8], list: &mut Vec<u64>) -> Option<()> {
    let length = read_varint(bytes).filter(|&length| length <= bytes.len() as u64)?;
    list.resize(length as usize, 0);
    for item in list {
        *item = read_varint(bytes)?;
    }
    Some(())
}
