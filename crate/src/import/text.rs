//! A file's path and text, with the searches that detect its format.

use crate::limits::Limit;
use crate::source::text::lines;

/// How far into a file its first sign of a format is looked for. Banners and logs may come before it.
pub const BYTES_SNIFFED: usize = 1 << 16;

#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub path: &'a str,
    pub content: &'a str,
}

impl<'a> Text<'a> {
    /// The start of the text, without leading white space.
    pub fn head(self) -> &'a str {
        let text = self.content.trim_start();
        (BYTES_SNIFFED..BYTES_SNIFFED + 4).find_map(|end| text.get(..end)).unwrap_or(text)
    }

    /// Several times faster than `str::contains`, which matters since most formats search most files.
    pub fn has(self, needle: &str) -> bool {
        memchr::memmem::find(self.content.as_bytes(), needle.as_bytes()).is_some()
    }

    pub fn head_has(self, needle: &str) -> bool {
        Self { content: self.head(), ..self }.has(needle)
    }

    pub fn count(self, needle: &str) -> u64 {
        memchr::memmem::find_iter(self.content.as_bytes(), needle).count() as u64
    }

    /// Each line with its number and without white space around it, whichever way lines end.
    pub fn lines(self) -> impl Iterator<Item = (usize, &'a str)> {
        (1..).zip(lines(self.content).map(str::trim))
    }

    pub fn filled_lines(self) -> impl Iterator<Item = (usize, &'a str)> {
        self.lines().filter(|(_, line)| !line.is_empty())
    }

    /// The first lines that hold anything.
    pub fn first_lines(self, count: usize) -> impl Iterator<Item = &'a str> {
        Self { content: self.head(), ..self }.filled_lines().take(count).map(|(_, line)| line)
    }

    /// Refuses a dense matrix with too many counts in a fraction of the time that reading it would take.
    /// `others` is how many cells that are not counts may look like one.
    pub fn check_counts(self, separator: u8, others: impl FnOnce() -> u64) -> Result<(), Limit> {
        let bytes = self.content.as_bytes();
        if bytes.len() as u64 / 2 <= Limit::Counts.most() {
            return Ok(());
        }
        // A space or a quote may come between the separator and the count.
        let starts_count = |(&first, &second, &third): (&u8, &u8, &u8)| {
            let is_padded = (first == separator) & ((second == b' ') | (second == b'"'));
            u32::from(((second == separator) | is_padded) & (third.wrapping_sub(b'1') < 9))
        };
        let non_zero: u32 = itertools::izip!(bytes, &bytes[1..], &bytes[2..]).map(starts_count).sum();
        Limit::Counts.check(u64::from(non_zero).saturating_sub(others()))
    }
}
