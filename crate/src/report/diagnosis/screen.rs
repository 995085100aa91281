//! Writes lines for a terminal. All text passes through here, so none can hold an escape sequence of its own.

use crate::report::text::terminal;

const NARROWEST: usize = 40;
/// Longer lines are hard to read, however wide the terminal.
const WIDEST: usize = 120;
/// Where a second column starts, if the first leaves room.
const SECOND_COLUMN: usize = 46;

#[derive(Clone, Copy)]
pub enum Style {
    Plain = 0,
    Bold = 1,
    Dim = 2,
    Red = 31,
    Green = 32,
    Yellow = 33,
}

pub type Part<'a> = (Style, &'a str);

pub struct Screen {
    pub text: String,
    colour: bool,
    wraps_at: Option<usize>,
}

impl Screen {
    pub fn new(colour: bool, width: Option<u32>) -> Self {
        let wraps_at = width.map(|width| (width as usize).clamp(NARROWEST, WIDEST));
        Self { text: String::new(), colour, wraps_at }
    }

    /// The columns that are left after `used`, for text that is cut rather than wrapped.
    pub fn room(&self, used: usize) -> usize {
        self.wraps_at.unwrap_or(WIDEST).saturating_sub(used + 1).max(NARROWEST / 2)
    }

    pub fn line(&mut self, parts: &[Part<'_>]) {
        for &(style, text) in parts.iter().filter(|(_, text)| !text.is_empty()) {
            self.text += &match style as u8 {
                code @ 1.. if self.colour => format!("\x1b[{code}m{}\x1b[0m", terminal(text)),
                _ => terminal(text).into_owned(),
            };
        }
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
    }

    pub fn gap(&mut self) {
        self.text.push('\n');
    }

    /// Text that wraps between words. Its further lines start where its first does, after `lead`.
    pub fn prose(&mut self, lead: Part<'_>, (style, text): Part<'_>) {
        let indent = " ".repeat(length(lead.1));
        let room = self.wraps_at.map_or(usize::MAX, |width| width.saturating_sub(indent.len()));
        let (text, mut lines) = (terminal(text), Vec::<String>::new());
        for word in text.split(' ') {
            match lines.last_mut().filter(|line| length(line) + 1 + length(word) <= room) {
                Some(line) => line.extend([" ", word]),
                None => lines.push(word.into()),
            }
        }
        for (index, line) in lines.iter().enumerate() {
            self.line(&[if index == 0 { lead } else { (Style::Plain, &indent) }, (style, line)]);
        }
    }

    /// Two columns, or false and nothing written if the screen is too narrow for them.
    pub fn columns(&mut self, lead: Part<'_>, left: Part<'_>, right: Part<'_>) -> bool {
        let used = length(lead.1) + length(left.1);
        let width = self.wraps_at.unwrap_or(usize::MAX);
        let gaps = [SECOND_COLUMN.saturating_sub(used).max(2), 2];
        let gap = gaps.into_iter().find(|gap| used + gap + length(right.1) <= width);
        gap.inspect(|&gap| self.line(&[lead, left, (Style::Plain, &" ".repeat(gap)), right])).is_some()
    }
}

fn length(text: &str) -> usize {
    text.chars().count()
}
