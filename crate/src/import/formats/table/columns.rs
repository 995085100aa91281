//! What the first cells of a table's columns show about them.

use csv::StringRecord;

use super::header::Shape;
use super::{cell, cells};
use crate::source::paths::is_one_of;

/// Columns that describe a test, and so are not functions.
const DETAILS: &str =
    "duration durations runtime times time ms seconds elapsed retries attempts date timestamp line column";
/// These are never functions, whatever their cells hold.
const TIMINGS: &str = "durationms timems runtimems elapsedms durationsec durationseconds timeseconds";
const ROW_NUMBERS: &str = "id no nr num number row index unnamed0 run test testid testno testnumber";
/// So many counts in a row that go up by one are no accident.
const ROWS_THAT_SHOW_NUMBERING: usize = 5;
const NOTES: &str =
    "file path suite class classname message error stack stacktrace note notes comment comments description";

/// A row that may be a header, and the rows below it.
pub struct Columns<'a> {
    /// The names without case, spaces and punctuation.
    pub keys: Vec<String>,
    pub below: &'a [StringRecord],
}

impl Columns<'_> {
    pub fn named(&self, names: &str, is_fit: &dyn Fn(usize) -> bool) -> Option<usize> {
        let fit_column = |name: &str| {
            (0..self.keys.len())
                .find(|&column| self.keys[column].eq_ignore_ascii_case(name) && is_fit(column))
        };
        names.split(' ').find_map(fit_column)
    }

    /// Whether the column has cells, and `is_true` of each.
    pub fn all(&self, column: usize, is_true: &dyn Fn(&str) -> bool) -> bool {
        let mut filled =
            self.below.iter().map(|row| cell(row, column)).filter(|cell| !cell.is_empty()).peekable();
        filled.peek().is_some() && filled.all(is_true)
    }

    pub fn has_counts(&self, column: usize) -> bool {
        self.all(column, &is_numeric)
    }

    pub fn has_text(&self, column: usize) -> bool {
        let has_cells = self.all(column, &|_| true);
        has_cells && !self.has_counts(column)
    }

    /// A dash or a tick alone does not tell, since matrices of hits use them too.
    pub fn has_outcome_words(&self, column: usize) -> bool {
        self.all(column, &|cell| cells::outcome_word(cell).is_some()) && !self.has_counts(column)
    }

    /// Whether the column counts up from 0 or 1, and its name or its length shows that it numbers the rows.
    pub fn numbers_rows(&self, column: usize) -> bool {
        let counts_from = |first: u64| {
            (first..).zip(self.below).all(|(number, row)| cell(row, column).parse() == Ok(number))
        };
        let key = &self.keys[column];
        let is_long_first = column == 0 && self.below.len() >= ROWS_THAT_SHOW_NUMBERING;
        (key.is_empty() || is_one_of(key, ROW_NUMBERS) || is_long_first) && (counts_from(0) || counts_from(1))
    }

    /// Whether the name is one that describes a test, though a function might have it too.
    pub fn may_be_detail(&self, column: usize) -> bool {
        is_one_of(&self.keys[column], DETAILS) || is_one_of(&self.keys[column], TIMINGS)
    }

    /// The shape of a table whose columns, besides the test and the outcome, are `others`.
    pub fn shape_of(&self, others: Vec<usize>, test: Option<usize>) -> Shape {
        let is_note = |column: usize| {
            let is_words =
                |cell: &str| !is_numeric(cell) && !cell.starts_with(|first: char| first.is_ascii_digit());
            let is_no_count = |row| cells::count(cell(row, column), b',').is_err();
            self.all(column, &is_words)
                || is_one_of(&self.keys[column], TIMINGS)
                || self.may_be_detail(column) && self.below.iter().any(is_no_count)
                || Some(column) < test && self.numbers_rows(column)
        };
        let is_detail = |&column: &usize| {
            let is_empty = !self.all(column, &|_| true);
            is_note(column) || self.may_be_detail(column) || is_empty && is_one_of(&self.keys[column], NOTES)
        };
        if others.iter().all(is_detail) {
            return Shape::Outcomes;
        }
        let count = |row, column| cells::count(cell(row, column), b',').ok().flatten().unwrap_or(0);
        let is_sum = |column: usize| {
            let rest = || others.iter().filter(move |&&other| other != column && !is_note(other));
            let sum = |row| rest().fold(0, |sum: u64, &other| sum.saturating_add(count(row, other)));
            is_total(&self.keys[column])
                && rest().count() > 1
                && self.below.iter().all(|row| count(row, column) == sum(row))
        };
        let (ignored, functions) = others.iter().partition(|&&column| is_note(column) || is_sum(column));
        Shape::Wide { functions, ignored }
    }
}

/// In lower case, it is more likely the name of a function or a test.
pub fn is_total(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && is_one_of(&key(name), "total totals sum grandtotal")
}

fn is_numeric(cell: &str) -> bool {
    cells::count(cell, b',').is_ok() || cell.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b','))
}

/// A legend, as in `Result (1 = failed)`, is no part of the name.
pub fn key(name: &str) -> String {
    let name = name.split_once('(').filter(|(_, legend)| legend.contains('=')).map_or(name, |(name, _)| name);
    name.chars().filter(|character| character.is_alphanumeric()).collect()
}
