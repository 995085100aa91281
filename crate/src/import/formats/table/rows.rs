//! Finds a table's separator and header, and reads each row's test.

use csv::StringRecord;
use itertools::Itertools;

use super::cells::{self, cell};
use super::header::{Header, Shape};
use crate::import::error::{ReadError, on_line};
use crate::import::text::Text;
use crate::limits::Limit;
use crate::run::Test;
use crate::source::table::{ROWS_SEARCHED, SEPARATORS, filled_rows, line_of};

/// How many rows below a header show what its columns hold.
const ROWS_SAMPLED: usize = 5;

pub struct Table<'a> {
    pub text: Text<'a>,
    pub separator: u8,
    pub header: Header,
    /// How many rows that hold anything come before the first test's.
    rows_above: usize,
}

impl<'a> Table<'a> {
    pub fn open(text: Text<'a>) -> Option<Self> {
        let is_markup = text.head().starts_with(['{', '<']) || text.path.ends_with(".md");
        if is_markup || text.head().contains('\0') || is_too_wide(text) {
            return None;
        }
        let separated_by = |separator: u8| {
            let rows = filled_rows(text.content, separator).take(ROWS_SEARCHED + ROWS_SAMPLED).collect_vec();
            let below = |at: usize| &rows[at + 1..rows.len().min(at + 1 + ROWS_SAMPLED)];
            let (rows_above, header) = (0..rows.len().min(ROWS_SEARCHED))
                .find_map(|at| Some((at + 1, Header::of(&rows[at], below(at))?)))
                .or_else(|| Some((0, Header::implied_by(&rows)?)))?;
            Some(Self { text, separator, header, rows_above })
        };
        let used = SEPARATORS.into_iter().filter(|separator| text.head().as_bytes().contains(separator));
        used.filter_map(separated_by).min_by_key(|table| table.rows_above)
    }

    /// The rows below the header. Joining files repeats the header, and Markdown has a rule under it.
    pub fn rows(&self) -> impl Iterator<Item = StringRecord> {
        let is_rule = |row: &StringRecord| {
            row.as_slice().contains("---") && row.as_slice().chars().all(|it| "-: ".contains(it))
        };
        let rows = filled_rows(self.text.content, self.separator).skip(self.rows_above);
        rows.filter(move |row| *row != self.header.names && !is_rule(row))
    }

    /// The row's test, or nothing if it is a row of totals.
    pub fn test_in(&self, row: &StringRecord) -> Result<Option<Test>, ReadError> {
        let Header { test, suite, outcome, names, .. } = &self.header;
        let mut name = test.map_or("", |column| cell(row, column)).to_owned();
        let mut word = outcome.map(|column| cell(row, column));
        // In a list of outcomes, a title that holds the separator is whole even without quotes.
        let last = row.len() - 1 - row.iter().rev().take_while(|cell| cell.trim().is_empty()).count();
        if let (Shape::Outcomes, Some(first), 2, 2..) = (&self.header.shape, *test, names.len(), last) {
            name = row.iter().skip(first).take(last).join(&char::from(self.separator).to_string());
            word = Some(cell(row, if first == 0 { last } else { 0 }));
        }
        if cells::is_total(&name) && word.is_some_and(|word| cells::outcome_word(word).is_none()) {
            return Ok(None);
        }
        let word = word.unwrap_or_default();
        let name = cells::unguarded(name.trim());
        match cells::outcome(word, outcome.and_then(|column| cells::one_means(cell(names, column)))) {
            Some(outcome) => {
                let suite = suite.map_or("", |column| cells::unguarded(cell(row, column)));
                let is_whole = name.is_empty() || suite.is_empty() || name.starts_with(&format!("{suite} "));
                Ok(Some(Test::new(if is_whole { name.into() } else { format!("{suite} {name}") }, outcome)))
            }
            None if test.is_some() && cells::may_be_total(name) && word.starts_with(char::is_numeric) => {
                Ok(None)
            }
            None => {
                Err(problem(row, &format!("has the outcome \"{word}\": write passed, failed or skipped")))
            }
        }
    }
}

/// Checked before any row is split, since each cell takes more memory than its separator.
pub fn is_too_wide(text: Text<'_>) -> bool {
    let most = Limit::Elements.most() as usize + ROWS_SEARCHED;
    let has_too_many = |line: &str| {
        SEPARATORS.iter().any(|&separator| memchr::memchr_iter(separator, line.as_bytes()).count() > most)
    };
    text.content.len() > most && text.lines().any(|(_, line)| line.len() > most && has_too_many(line))
}

pub fn problem(row: &StringRecord, problem: &str) -> ReadError {
    on_line(line_of(row), problem)
}
