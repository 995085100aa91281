//! Reads a counter file by comparing it with a copy whose counts are all zero.
//!
//! Most counts are zero, so most of a file equals the template and is passed over many bytes at a time.

use super::prefix::common_prefix;
use crate::run::{ElementId, RowWriter};

/// Longer numbers could overflow, and are left to the general reader.
const MOST_DIGITS: usize = 18;
const NO_COUNTER: ElementId = ElementId::MAX;

pub struct Template {
    zeroed: Vec<u8>,
    /// For each byte of `zeroed`, the position in the layout of the counter that stands there.
    counter_at: Vec<ElementId>,
}

impl Template {
    /// Gives nothing unless the file has exactly `expected` numbers, all written as plain digits.
    pub fn of(content: &str, expected: usize) -> Option<Self> {
        let mut template = Self { zeroed: Vec::new(), counter_at: Vec::new() };
        let (mut counters, mut in_string, mut escaped) = (0, false, false);
        let mut bytes = content.bytes().peekable();
        while let Some(byte) = bytes.next() {
            if !in_string && byte.is_ascii_digit() {
                while bytes.next_if(u8::is_ascii_digit).is_some() {}
                template.zeroed.push(b'0');
                template.counter_at.push(counters);
                counters += 1;
                continue;
            }
            if !in_string && byte == b'-' {
                return None;
            }
            in_string ^= byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            template.zeroed.push(byte);
            template.counter_at.push(NO_COUNTER);
        }
        // Any other number, a fraction, an exponent or a repeated key makes more runs of digits than counters.
        (counters as usize == expected).then_some(template)
    }

    /// Writes the file's counts to `row`, or gives nothing if it differs in more than its counts.
    #[inline(never)]
    pub fn read(&self, bytes: &[u8], row: &mut RowWriter) -> Option<()> {
        let (mut expected, mut rest) = (&self.zeroed[..], bytes);
        loop {
            let same = common_prefix(expected, rest);
            (expected, rest) = (&expected[same..], &rest[same..]);
            if expected.is_empty() {
                return rest.is_empty().then_some(());
            }
            let counter = self.counter_at[self.zeroed.len() - expected.len()];
            let (mut count, mut digits) = (0, 0);
            while let Some(digit @ 0..=9) = rest.get(digits).map(|byte| byte.wrapping_sub(b'0'))
                && digits < MOST_DIGITS
            {
                count = count * 10 + u64::from(digit);
                digits += 1;
            }
            if counter == NO_COUNTER || digits == 0 {
                return None;
            }
            row.push(counter, count);
            (expected, rest) = (&expected[1..], &rest[digits..]);
        }
    }
}
