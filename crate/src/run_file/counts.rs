//! Reads and writes the lists of `[element, count]` pairs, which are nearly all of a large run file, in a
//! fraction of the time that a general JSON library takes.

use std::io::{self, Read, Write};

use memchr::memmem;
use serde_json::ser::Formatter;

use crate::limits::Limit;
use crate::run::{Cells, ElementId, Row, RowWriter};

/// The end of the keys `counts`, `statementCounts`, `branchCounts` and `readCounts`, and the start of a list that is
/// not empty. It cannot be inside a string, where the quote would be escaped.
const LIST_START: &[u8] = b"ounts\":[[";
const READ_BYTES: u64 = 1 << 18;
/// With a longer list, or more text outside the lists, the file is left to the streaming reader.
const MOST_LIST_BYTES: usize = 32 << 20;
const MOST_OTHER_BYTES: usize = 256 << 20;
/// No element has this id, so a stand-in that is not replaced is refused.
const STAND_IN: ElementId = ElementId::MAX;

/// A run file with its counts taken out: `"counts":[[0,3],[2,1]]` becomes `"counts":[[4294967295,1]]` and the
/// first row.
#[derive(Default)]
pub struct Separated {
    pub json: Vec<u8>,
    pub rows: TakenRows,
}

#[derive(Default)]
pub struct TakenRows(Vec<Option<Row>>);

impl TakenRows {
    /// If `row` is a stand-in, replaces it by the row that it stands for.
    pub fn put_back(&mut self, row: &mut Row) {
        let stand_in = row.iter().next().filter(|&(element, _)| element == STAND_IN && row.len() == 1);
        if let Some(taken) =
            stand_in.and_then(|(_, number)| self.0.get_mut(usize::try_from(number - 1).ok()?)?.take())
        {
            *row = taken;
        }
    }
}

/// A list that is spelled in any other way than ours stays in the text. Gives nothing on any trouble.
pub fn separate(mut reader: impl Read) -> Option<Separated> {
    let (start, end) = (memmem::Finder::new(LIST_START), memmem::Finder::new(b"]]"));
    let (mut file, mut writer, mut window, mut cells) =
        (Separated::default(), RowWriter::default(), Vec::new(), 0);
    loop {
        let wanted = READ_BYTES.max(window.len() as u64);
        let has_ended = reader.by_ref().take(wanted).read_to_end(&mut window).ok()? == 0;
        let mut rest = &window[..];
        let unfinished = loop {
            let Some(key) = start.find(rest) else { break rest.len().min(LIST_START.len()) };
            let (before, list) = rest.split_at(key + LIST_START.len());
            let Some(length) = end.find(list) else { break rest.len() - key };
            file.json.extend_from_slice(before);
            rest = list;
            if read_pairs(&list[..length + 2], &mut writer).is_some() {
                let row = writer.finish().ok()?;
                cells += row.len() as u64;
                file.rows.0.push(Some(row));
                write!(file.json, "{STAND_IN},{}", file.rows.0.len()).ok()?;
                rest = &list[length..];
            }
        };
        file.json.extend_from_slice(if has_ended { rest } else { &rest[..rest.len() - unfinished] });
        if file.json.len() > MOST_OTHER_BYTES
            || unfinished > MOST_LIST_BYTES
            || Limit::Counts.check(cells).is_err()
        {
            return None;
        } else if has_ended {
            return Some(file);
        }
        window.drain(..window.len() - unfinished);
    }
}

/// Reads `0,3],[2,1]]`, if the elements ascend.
fn read_pairs(mut text: &[u8], writer: &mut RowWriter) -> Option<()> {
    writer.clear();
    let mut least = 0;
    loop {
        let element = read_number(&mut text).filter(|element| (least..STAND_IN.into()).contains(element))?;
        least = element + 1;
        let count = match *text {
            [b',', digit @ b'0'..=b'9', b']', ..] => {
                text = &text[2..];
                u64::from(digit - b'0')
            }
            _ => {
                text = text.strip_prefix(b",")?;
                read_number(&mut text)?
            }
        };
        writer.push(element as ElementId, count);
        match text {
            [b']', b',', b'[', rest @ ..] => text = rest,
            _ => return (text == b"]]").then_some(()),
        }
    }
}

#[inline(always)]
fn read_number(text: &mut &[u8]) -> Option<u64> {
    const MOST_DIGITS: usize = 18;
    let (mut number, mut digits) = (0_u64, 0);
    while let Some(digit) = text.get(digits).map(|byte| byte.wrapping_sub(b'0')).filter(|&digit| digit < 10) {
        (number, digits) = (number.wrapping_mul(10).wrapping_add(digit.into()), digits + 1);
    }
    let is_json = digits == 1 || (2..=MOST_DIGITS).contains(&digits) && text[0] != b'0';
    *text = &text[digits..];
    is_json.then_some(number)
}

/// Compact JSON in which the bytes of a [`Row`] are written as its pairs.
#[derive(Default)]
pub struct CountsFormatter {
    /// For each element so far, the text `],[ELEMENT,` and its length.
    openings: Vec<([u8; OPENING_BYTES], u8)>,
    text: Vec<u8>,
}

const OPENING_BYTES: usize = 16;

impl CountsFormatter {
    #[cold]
    fn add_openings(&mut self, last: ElementId) -> io::Result<()> {
        for element in self.openings.len()..=last as usize {
            let mut bytes = [0; OPENING_BYTES];
            let mut free = &mut bytes[..];
            write!(free, "],[{element},")?;
            let length = OPENING_BYTES - free.len();
            self.openings.push((bytes, length as u8));
        }
        Ok(())
    }
}

impl Formatter for CountsFormatter {
    fn write_byte_array<W: ?Sized + Write>(&mut self, writer: &mut W, row: &[u8]) -> io::Result<()> {
        if row.is_empty() {
            return writer.write_all(b"[]");
        }
        self.text.clear();
        for (element, count) in Cells::of(row) {
            if element as usize >= self.openings.len() {
                self.add_openings(element)?;
            }
            // Copying a fixed length and cutting it back is quicker than copying the right length.
            let (opening, length) = &self.openings[element as usize];
            let end = self.text.len() + usize::from(*length);
            self.text.extend_from_slice(opening);
            self.text.truncate(end);
            match count {
                0..10 => self.text.push(b'0' + count as u8),
                _ => serde_json::ser::CompactFormatter.write_u64(&mut self.text, count)?,
            }
        }
        // The first opening's `],[` becomes `[[`.
        self.text[1] = b'[';
        self.text.extend_from_slice(b"]]");
        writer.write_all(&self.text[1..])
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// The row that the quick reader makes of a list, if it takes the list at all.
    fn taken(list: &str, padding: usize) -> Option<Row> {
        let text = format!("{{{}\"counts\":{list}}}", " ".repeat(padding));
        let Separated { json, rows } = separate(text.as_bytes()).unwrap();
        let row = rows.0.into_iter().next().flatten();
        let left = if row.is_some() { text.replace(list, "[[4294967295,1]]") } else { text };
        assert_eq!(String::from_utf8(json).unwrap(), left);
        row
    }

    #[test]
    fn lists_that_are_not_spelled_as_ours_are_left_to_the_general_reader() {
        for list in [
            "[[1, 2]]",
            "[[2,1],[1,1]]",
            "[[1,1],[1,1]]",
            "[[1,2.0]]",
            "[[01,1]]",
            "[[1,]]",
            "[[1,2,3]]",
            "[[1,2]",
        ] {
            assert_eq!(taken(list, 0), None, "{list}");
        }
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn rows_are_written_as_json_and_read_back_wherever_a_read_ends(
            cells in prop::collection::btree_map(0..3000_u32, prop_oneof![1..12_u64, 1..1_u64 << 53], 1..6),
            short_of_a_read in 0..50_usize,
        ) {
            let row: Row = cells.clone().into_iter().collect();
            let mut list = Vec::new();
            CountsFormatter::default().write_byte_array(&mut list, row.as_bytes()).unwrap();
            let list = String::from_utf8(list).unwrap();
            prop_assert_eq!(&list, &serde_json::to_string(&Vec::from_iter(cells)).unwrap());
            prop_assert_eq!(taken(&list, READ_BYTES as usize - short_of_a_read), Some(row));
        }
    }
}
