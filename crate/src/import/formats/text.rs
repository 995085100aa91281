//! A file's text, with the ways in which formats look at it.

use crate::limits::Limit;

/// How far into a file its first sign of a format is looked for. Banners and logs may come before it.
pub const BYTES_SNIFFED: usize = 1 << 16;

/// A file's text.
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

    /// Each line with its number and without white space around it, whichever way lines end.
    pub fn lines(self) -> impl Iterator<Item = (usize, &'a str)> {
        let end = if self.has("\n") { b'\n' } else { b'\r' };
        let mut rest = self.content;
        (1..).map_while(move |number| {
            let length = memchr::memchr(end, rest.as_bytes()).map_or(rest.len(), |at| at + 1);
            let line;
            (line, rest) = rest.split_at(length);
            (length > 0).then(|| (number, line.trim()))
        })
    }

    pub fn filled_lines(self) -> impl Iterator<Item = (usize, &'a str)> {
        self.lines().filter(|(_, line)| !line.is_empty())
    }

    /// Refuses a dense matrix with too many counts in a fraction of the time that reading it would take.
    /// `others` is how many cells that are not counts may look like one.
    pub fn check_counts(self, separator: u8, others: impl FnOnce() -> u64) -> Result<(), Limit> {
        let bytes = self.content.as_bytes();
        if bytes.len() as u64 / 2 <= Limit::Counts.most() {
            return Ok(());
        }
        let mut non_zero = 0_u32;
        for at in 1..bytes.len() {
            non_zero += u32::from((bytes[at - 1] == separator) & (bytes[at].wrapping_sub(b'1') < 9));
        }
        Limit::Counts.check(u64::from(non_zero).saturating_sub(others()))
    }

    /// The first lines that hold anything.
    pub fn first_lines(self, count: usize) -> impl Iterator<Item = &'a str> {
        Self { content: self.head(), ..self }.filled_lines().take(count).map(|(_, line)| line)
    }
}
