//! What a column's name and first cells show about it.

use csv::StringRecord;

use super::cells::{self, cell};
use crate::import::formats::label;
use crate::run::{Element, Outcome};
use crate::source::paths::is_one_of;

/// Names of columns that describe a test, and that a function may also have.
const DETAILS: &str = "runtime times time ms seconds retry date timestamp line column";
/// Names that always describe the test. A function with such a name must be written as `file:name`.
const TIMINGS: &str = "duration durations elapsed elapsedtime retries retrycount attempts durationms timems \
    runtimems elapsedms durationsec durationseconds timeseconds executiontime";
const NOTES: &str =
    "file path suite class classname message error stack stacktrace note notes comment comments description";
const ROW_NUMBERS: &str = "id no nr num number row index unnamed0 run test testid testno testnumber";
/// A first column that goes up by one for this many rows numbers them, whatever its name.
const ROWS_THAT_SHOW_NUMBERING: usize = 5;

pub struct Column<'a> {
    pub index: usize,
    pub name: &'a str,
    /// The name without case, spaces and punctuation.
    pub key: String,
    /// The first rows below the name.
    pub rows: &'a [StringRecord],
}

/// The fitting column whose name comes first among the space-separated `names`.
pub fn named<'a>(
    columns: &[&'a Column<'a>],
    names: &str,
    fits: impl Fn(&Column<'a>) -> bool,
) -> Option<&'a Column<'a>> {
    names.split(' ').find_map(|name| columns.iter().copied().find(|it| it.key == name && fits(it)))
}

impl Column<'_> {
    fn cells(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().map(|row| cell(row, self.index)).filter(|cell| !cell.is_empty())
    }

    fn is_empty(&self) -> bool {
        self.cells().next().is_none()
    }

    fn has_only(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        !self.is_empty() && self.cells().all(is_wanted)
    }

    pub fn has_numbers(&self) -> bool {
        self.has_only(is_number)
    }

    pub fn has_text(&self) -> bool {
        !self.cells().all(is_number)
    }

    /// Dashes or ticks alone do not count, since matrices of hits use them too.
    pub fn has_outcome_words(&self) -> bool {
        self.has_text() && self.has_only(|cell| cells::outcome_word(cell).is_some())
    }

    /// Whether the cells could be outcomes: words, 0 and 1, or yes and no.
    pub fn has_flags(&self) -> bool {
        self.has_only(|cell| cells::outcome(cell, Some(Outcome::Failed)).is_some())
    }

    pub fn numbers_rows(&self) -> bool {
        let numbers = || self.rows.iter().map(|row| cell(row, self.index).parse().ok());
        let counts_from = |first: usize| numbers().eq((first..first + self.rows.len()).map(Some));
        let is_long_first = self.index == 0 && self.rows.len() >= ROWS_THAT_SHOW_NUMBERING;
        (self.key.is_empty() || is_one_of(&self.key, ROW_NUMBERS) || is_long_first)
            && (counts_from(0) || counts_from(1))
    }

    /// Whether the name is one that describes a test.
    pub fn may_be_detail(&self) -> bool {
        is_one_of(&self.key, DETAILS) || is_one_of(&self.key, TIMINGS)
    }

    /// Whether the name says where a function is, as `file:name` and `name:line` do.
    pub fn is_located(&self) -> bool {
        let Element { file, line, .. } = label::parse(self.name);
        file.is_some() || line.is_some()
    }

    pub fn is_unfilled_note(&self) -> bool {
        self.is_empty() && is_one_of(&self.key, NOTES)
    }

    /// Whether this is certainly not a function's counts.
    pub fn is_note(&self) -> bool {
        self.has_only(|cell| !is_number(cell) && !cell.starts_with(|first: char| first.is_ascii_digit()))
            || is_one_of(&self.key, TIMINGS)
            || self.may_be_detail() && self.cells().any(|cell| cells::count(cell, b',').is_err())
    }

    /// Whether this is a spreadsheet's total of the other `columns`.
    pub fn is_total_of(&self, columns: &[&Self]) -> bool {
        let count = |row, index| cells::count(cell(row, index), b',').ok().flatten().map_or(0, u128::from);
        // The sum includes this column, so it is twice the total.
        let adds_up =
            |row| columns.iter().map(|it| count(row, it.index)).sum::<u128>() == 2 * count(row, self.index);
        cells::is_total(self.name) && columns.len() > 2 && self.rows.iter().all(adds_up)
    }
}

/// Whether a row is `first` with sums in place of its name and outcome.
pub fn is_row_of_sums(row: &StringRecord, first: &StringRecord) -> bool {
    let is_nameless = |at: usize| cells::may_be_total(cell(row, at)) && !cells::may_be_total(cell(first, at));
    (0..first.len()).any(is_nameless)
        && row.iter().map(str::trim).all(|it| is_number(it) || cells::may_be_total(it))
}

fn is_number(cell: &str) -> bool {
    cells::count(cell, b',').is_ok() || cell.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b','))
}
