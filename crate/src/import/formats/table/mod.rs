//! CSV and TSV tables as people and spreadsheets write them: outcomes by test, and call counts in the wide or
//! the long form.

mod cells;
mod column;
mod counts;
mod header;
mod rows;

use crate::import::error::{ReadError, malformed};
use crate::import::results::Results;
use crate::import::text::Text;
use crate::limits::Limit;
use crate::run::{Outcome, Run, Test};
use crate::source::paths::is_one_of;
use counts::CountReader;
use header::Shape;
use rows::Table;

pub fn has_outcomes(text: Text<'_>) -> bool {
    Table::open(text).is_some_and(|table| matches!(table.header.shape, Shape::Outcomes))
}

pub fn has_counts(text: Text<'_>) -> bool {
    let first_cell = text.head().split([',', ';', '\t']).next().unwrap_or_default();
    Table::open(text).is_some() || is_one_of(&cells::key(first_cell), header::TEST) && rows::is_too_wide(text)
}

pub const COUNTS: &str = "a table of call counts";

/// The name of the column that was taken for the outcomes, unless it says so itself.
pub fn outcome_column(text: Text<'_>) -> Option<String> {
    let header = Table::open(text)?.header;
    Some(cells::cell(&header.names, header.outcome?).to_owned()).filter(|name| cells::key(name) != "outcome")
}

pub fn outcomes(text: Text<'_>) -> Result<Results, ReadError> {
    let (table, mut results) = (open(text)?, Results { is_table: true, ..Results::default() });
    for row in table.rows() {
        let is_result = |test: &Test| test.outcome != Outcome::Unknown && !test.name.is_empty();
        if let Some(test) = table.test_in(&row)?.filter(is_result) {
            let short_title =
                table.header.suite.and(table.header.test).map_or("", |it| cells::cell(&row, it));
            results.push(test, short_title)?;
        }
    }
    Ok(results)
}

pub fn counts(text: Text<'_>) -> Result<Run, ReadError> {
    let table = open(text)?;
    match &table.header.shape {
        Shape::Wide { functions, ignored } => CountReader::of(&table).wide(functions, ignored),
        Shape::Long { label, count } => CountReader::of(&table).long(*label, *count),
        Shape::Outcomes => Err(malformed("it has no counts")),
    }
}

/// A table that was recognised fails to open only if it is too wide.
fn open(text: Text<'_>) -> Result<Table<'_>, ReadError> {
    let table = Table::open(text).ok_or(Limit::Elements)?;
    let name = |column| cells::cell(&table.header.names, column);
    match table.header.outcome.map(name).zip(table.header.rival_outcome.map(name)) {
        Some((one, other)) => Err(malformed(format!(
            "both \"{one}\" and \"{other}\" could hold the outcomes: name that column \"outcome\""
        ))),
        None => Ok(table),
    }
}
