//! One test's non-zero counts.
//!
//! Cells are stored as pairs of variable-length integers: the gap to the previous element, then the count.
//! That takes about two bytes a cell, holds any count, and moves between threads as plain bytes.

use serde::{Deserialize, Serialize};

use super::ElementId;
use crate::limits::Limit;

const MORE: u8 = 0x80;

/// Counts by element, in ascending order of element, without zeros.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Row {
    #[serde(with = "serde_bytes")]
    bytes: Box<[u8]>,
    len: u32,
    total: u64,
}

impl Row {
    /// How many elements are covered.
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Whether nothing is covered.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The sum of the counts.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// The cells as `(element, count)`.
    pub fn iter(&self) -> Cells<'_> {
        Cells::of(&self.bytes)
    }

    /// The cells as they are stored.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The covered elements.
    pub fn elements(&self) -> impl Iterator<Item = ElementId> {
        self.iter().map(|(element, _)| element)
    }

    /// One element's count, found by a scan.
    pub fn count(&self, wanted: ElementId) -> u64 {
        let found = self.iter().find(|&(element, _)| element >= wanted);
        found.filter(|&(element, _)| element == wanted).map_or(0, |(_, count)| count)
    }

    /// This row less `other`, stopping at zero.
    pub fn minus(&self, other: &Row) -> Row {
        let mut others = other.iter().peekable();
        self.iter()
            .map(|(element, count)| {
                while others.next_if(|other| other.0 < element).is_some() {}
                let less = others.next_if(|other| other.0 == element).map_or(0, |other| other.1);
                (element, count.saturating_sub(less))
            })
            .collect()
    }

    /// This row with each element `e` renamed to `ids[e]`. Elements that get the same id are summed.
    pub fn renumbered(&self, ids: &[Option<ElementId>]) -> Row {
        self.iter().filter_map(|(element, count)| Some(((*ids.get(element as usize)?)?, count))).collect()
    }
}

/// Takes cells in any order, sums repeats and drops zeros.
impl FromIterator<(ElementId, u64)> for Row {
    fn from_iter<I: IntoIterator<Item = (ElementId, u64)>>(cells: I) -> Self {
        let mut cells: Vec<_> = cells.into_iter().collect();
        cells.sort_unstable_by_key(|&(element, _)| element);
        let mut writer = RowWriter::default();
        for same in cells.chunk_by(|a, b| a.0 == b.0) {
            writer.push(same[0].0, same.iter().fold(0, |sum: u64, cell| sum.saturating_add(cell.1)));
        }
        Row { bytes: writer.bytes.into(), len: writer.len, total: writer.total }
    }
}

impl std::fmt::Debug for Row {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// Builds row after row from cells that are already in order, reusing one buffer.
#[derive(Debug, Default)]
pub struct RowWriter {
    bytes: Vec<u8>,
    previous: ElementId,
    len: u32,
    total: u64,
}

impl RowWriter {
    /// Adds a cell, whose element must be above the previous one's. A zero count adds nothing.
    #[inline(always)]
    pub fn push(&mut self, element: ElementId, count: u64) {
        if count == 0 {
            return;
        }
        debug_assert!(self.len == 0 || element > self.previous);
        self.write(u64::from(element.wrapping_sub(self.previous)));
        self.write(count);
        self.previous = element;
        self.len += 1;
        self.total = self.total.saturating_add(count);
    }

    /// Takes the row written so far.
    pub fn finish(&mut self) -> Result<Row, Limit> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(self.bytes.len())?;
        bytes.extend_from_slice(&self.bytes);
        let row = Row { bytes: bytes.into(), len: self.len, total: self.total };
        self.clear();
        Ok(row)
    }

    /// Forgets the row written so far.
    pub fn clear(&mut self) {
        self.bytes.clear();
        (self.previous, self.len, self.total) = (0, 0, 0);
    }

    #[inline(always)]
    fn write(&mut self, mut value: u64) {
        while value >= u64::from(MORE) {
            self.bytes.push(value as u8 | MORE);
            value >>= 7;
        }
        self.bytes.push(value as u8);
    }
}

/// An iterator over a row's `(element, count)` cells.
#[derive(Debug, Clone)]
pub struct Cells<'a> {
    bytes: &'a [u8],
    element: ElementId,
}

impl<'a> Cells<'a> {
    /// The cells of [`Row::as_bytes`].
    pub fn of(bytes: &'a [u8]) -> Self {
        Self { bytes, element: 0 }
    }
}

/// Takes an integer off the front: seven bits to a byte, the lowest first.
#[inline(always)]
pub fn read_varint(bytes: &mut &[u8]) -> Option<u64> {
    let (mut value, mut shift) = (0, 0_u32);
    loop {
        let byte = *bytes.split_off_first()?;
        value |= u64::from(byte & !MORE).wrapping_shl(shift);
        if byte < MORE {
            return Some(value);
        }
        shift = shift.wrapping_add(7);
    }
}

impl Iterator for Cells<'_> {
    type Item = (ElementId, u64);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (gap, count) = match *self.bytes {
            [gap, count, ref rest @ ..] if gap | count < MORE => {
                self.bytes = rest;
                (u64::from(gap), u64::from(count))
            }
            _ => (read_varint(&mut self.bytes)?, read_varint(&mut self.bytes)?),
        };
        self.element = self.element.wrapping_add(gap as ElementId);
        Some((self.element, count))
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn repeats_are_summed_and_zeros_dropped() {
        let row: Row = [(7, 1), (2, 0), (0, 1 << 40), (7, 2)].into_iter().collect();
        assert_eq!(row.iter().collect::<Vec<_>>(), [(0, 1 << 40), (7, 3)]);
        assert_eq!((row.len(), row.total(), row.count(7), row.count(2)), (2, (1 << 40) + 3, 3, 0));
    }

    #[test]
    fn subtraction_stops_at_zero() {
        let row: Row = [(1, 5), (3, 1), (4, 2)].into_iter().collect();
        let less: Row = [(0, 9), (1, 2), (3, 4)].into_iter().collect();
        assert_eq!(row.minus(&less).iter().collect::<Vec<_>>(), [(1, 3), (4, 2)]);
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn any_cells_read_back(cells in prop::collection::btree_map(any::<u32>(), 1..=u64::MAX, 0..20)) {
            let row: Row = cells.clone().into_iter().collect();
            prop_assert_eq!(row.iter().collect::<BTreeMap<_, _>>(), cells);
        }
    }
}
