//! CSV and TSV tables as people and spreadsheets write them: outcomes by test, and call counts in the wide or
//! the long form.

mod cells;
mod columns;
mod header;
mod long;
mod matrix;

use csv::StringRecord;

use super::{Format, Text, on_line};
use crate::import::error::ReadError;
use crate::import::partial::Piece;
use crate::import::results::Results;
use crate::limits::Limit;
use crate::run::{Outcome, Test};
use header::{Header, Shape};

pub const OUTCOMES: Format = Format {
    name: "a table of outcomes",
    detect: |text| Table::open(text).is_some_and(|table| matches!(table.header.shape, Shape::Outcomes)),
    read,
};

pub const MATRIX: Format = Format {
    name: "a table of call counts",
    detect: |text| {
        let starts_as_header =
            || header::is_test_column(text.head().split([',', ';', '\t']).next().unwrap_or(""));
        Table::open(text).is_some() || starts_as_header() && is_too_wide(text)
    },
    read,
};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// Spreadsheets often have a title and notes above the header.
const ROWS_SEARCHED: usize = 20;
/// How many rows below a header show what its columns hold.
const ROWS_SAMPLED: usize = 5;

struct Table<'a> {
    text: Text<'a>,
    separator: u8,
    header: Header,
    /// How many rows that hold anything come before the first test's.
    rows_above: usize,
}

impl<'a> Table<'a> {
    fn open(text: Text<'a>) -> Option<Self> {
        let is_markup = text.head().starts_with(['{', '<']) || text.path.ends_with(".md");
        if is_markup || text.head().contains('\0') || is_too_wide(text) {
            return None;
        }
        let with = |separator: u8| {
            let rows: Vec<_> = rows(text, separator).take(ROWS_SEARCHED + ROWS_SAMPLED).collect();
            let mut candidates = (0..rows.len().min(ROWS_SEARCHED)).map(|at| {
                (at + 1, Header::of(&rows[at], &rows[at + 1..rows.len().min(at + 1 + ROWS_SAMPLED)]))
            });
            let (rows_above, header) = candidates.find(|(_, header)| header.is_some()).unwrap_or_default();
            let header = header.or_else(|| Header::implied_by(&rows))?;
            Some(Self { text, separator, header, rows_above })
        };
        let used = SEPARATORS.into_iter().filter(|separator| text.head().as_bytes().contains(separator));
        used.filter_map(with).min_by_key(|table| table.rows_above)
    }

    /// Calls `visit` with each test and its row, and says which rows were not tests.
    fn each_row(
        &self,
        visit: &mut dyn FnMut(Test, &StringRecord) -> Result<(), ReadError>,
    ) -> Result<Vec<String>, ReadError> {
        if let Some(problem) = &self.header.ambiguity {
            return Err(ReadError::Malformed(problem.clone()));
        }
        // Joining files repeats the header.
        let body =
            rows(self.text, self.separator).skip(self.rows_above).filter(|row| *row != self.header.names);
        let mut totals = Vec::new();
        for row in body {
            let (name, outcome) = self.name_and_outcome(&row);
            // The rule under a Markdown table's header.
            if name.contains("---") && outcome.is_some_and(|cell| cell.contains("---")) {
                continue;
            }
            if columns::is_total(&name) && outcome.is_some_and(|cell| cells::outcome_word(cell).is_none()) {
                totals.push(name);
                continue;
            }
            let outcome =
                outcome.map(|cell| cells::outcome(cell, self.header.one_means).ok_or(cell)).transpose();
            let outcome = outcome.map_err(|cell| {
                problem(&row, &format!("has the outcome \"{cell}\": write passed, failed or skipped"))
            })?;
            visit(Test::new(cells::unguarded(&name), outcome.unwrap_or_default()), &row)?;
        }
        Ok(totals)
    }

    /// In a table of two columns, a title that holds the separator is whole even without quotes.
    fn name_and_outcome<'r>(&self, row: &'r StringRecord) -> (String, Option<&'r str>) {
        let Header { test, outcome, names, shape, .. } = &self.header;
        let outcome = outcome.map(|column| cell(row, column));
        let Some(test) = test else { return (String::new(), outcome) };
        let filled = row.len() - row.iter().rev().take_while(|cell| cell.trim().is_empty()).count();
        if names.len() == 2 && filled > 2 && matches!(shape, Shape::Outcomes) {
            let parts: Vec<_> = row.iter().skip(*test).take(filled - 1).collect();
            let name = parts.join(&char::from(self.separator).to_string());
            return (name.trim().into(), Some(cell(row, if *test == 0 { filled - 1 } else { 0 })));
        }
        (cell(row, *test).into(), outcome)
    }
}

fn read(text: Text<'_>) -> Result<Piece, ReadError> {
    let table = Table::open(text).ok_or(Limit::Elements)?;
    let run = match &table.header.shape {
        Shape::Outcomes => return outcomes(&table).map(Piece::Results),
        Shape::Wide { functions, ignored } => matrix::wide(&table, functions, ignored)?,
        Shape::Long(columns) => matrix::long(&table, columns)?,
    };
    Ok(crate::case::Case::from(run).into())
}

fn outcomes(table: &Table<'_>) -> Result<Results, ReadError> {
    let mut results = Results { is_table: true, ..Results::default() };
    table.each_row(&mut |test, _| match test.outcome {
        Outcome::Unknown => Ok(()),
        _ => Ok(results.push(test, "")?),
    })?;
    Ok(results)
}

/// The rows that hold anything. Reading text from memory with rows of any length cannot fail.
fn rows(text: Text<'_>, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    let rows = builder.from_reader(text.content.as_bytes()).into_records().map_while(Result::ok);
    rows.filter(|row| row.iter().any(|cell| !cell.trim().is_empty()))
}

/// Checked before any row is split, since each cell takes more memory than its separator.
fn is_too_wide(text: Text<'_>) -> bool {
    let most = Limit::Elements.most() as usize + ROWS_SEARCHED;
    let has_too_many = |line: &str| {
        SEPARATORS.iter().any(|&separator| memchr::memchr_iter(separator, line.as_bytes()).count() > most)
    };
    text.content.len() > most && text.lines().any(|(_, line)| line.len() > most && has_too_many(line))
}

fn cell(row: &StringRecord, column: usize) -> &str {
    row.get(column).unwrap_or_default().trim()
}

fn problem(row: &StringRecord, problem: &str) -> ReadError {
    on_line(row.position().map_or(0, |position| position.line() as usize), problem)
}
