//! Tables of call counts.

use csv::StringRecord;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::long::LongColumns;
use super::{Table, cell, cells, problem, rows};
use crate::import::error::ReadError;
use crate::import::formats::label;
use crate::import::warnings;
use crate::limits::Limit;
use crate::run::LayerKind::Functions;
use crate::run::{ElementId, Outcome, Row, RowWriter, Run};
use crate::warning::{Warning, WarningCode};
use crate::wording::examples;

/// A row per test and a column per function.
pub fn wide(table: &Table<'_>, functions: &[usize], ignored: &[usize]) -> Result<Run, ReadError> {
    Limit::Elements.check(functions.len() as u64)?;
    let names = &table.header.names;
    let others = || {
        let first = rows(table.text, table.separator).nth(table.rows_above).unwrap_or_default();
        let is_word = |column| cell(&first, column).starts_with(char::is_alphabetic);
        let others =
            (1..names.len()).filter(|&column| functions.binary_search(&column).is_err() && !is_word(column));
        others.count() as u64 * table.text.lines().count() as u64
    };
    table.text.check_counts(table.separator, others)?;
    let mut run = Run::default();
    run.layers[Functions].elements =
        functions.iter().map(|&column| label::parse(cells::unguarded(cell(names, column)))).collect();
    let mut counts = Counts::of(table);
    let mut writer = RowWriter::default();
    // pandas and spreadsheets number the rows in a first column with no name.
    let unnamed: Vec<_> = (1..names.len())
        .filter(|&column| Some(column) != table.header.test && cell(names, column).is_empty())
        .collect();
    let mut totals = table.each_row(&mut |mut test, row| {
        if unnamed.iter().copied().chain(names.len()..row.len()).any(|column| !cell(row, column).is_empty()) {
            return Err(problem(
                row,
                "has a cell in a column with no name. Quote titles that hold the separator",
            ));
        }
        for (id, &column) in (0..).zip(functions) {
            writer.push(id, counts.read(row, column)?);
        }
        counts.note_end(row, functions.last().copied());
        if test.name.is_empty() {
            test.name = format!("test {}", run.tests.len() + 1);
        }
        run.push_test(test, writer.finish()?);
        Ok(Limit::Tests.check(run.tests.len() as u64)?)
    })?;
    totals.extend(ignored.iter().map(|&column| cell(names, column).into()));
    Ok(counts.finish(run, &totals))
}

/// A row per test and function. The outcome need only be on one of a test's rows.
pub fn long(table: &Table<'_>, columns: &LongColumns) -> Result<Run, ReadError> {
    let (mut run, mut counts) = (Run::default(), Counts::of(table));
    let mut test_ids: FxHashMap<String, usize> = FxHashMap::default();
    let mut labels: IndexSet<String, FxBuildHasher> = IndexSet::default();
    let (mut cells_by_test, mut current) = (Vec::<Vec<(ElementId, u64)>>::new(), None);
    let totals = table.each_row(&mut |test, row| {
        // Pivot tables name a test on its first row only.
        let id = match current.filter(|_| test.name.is_empty()) {
            Some(id) => id,
            None => *test_ids.entry(test.name.clone()).or_insert(run.tests.len()),
        };
        current = Some(id);
        if id == run.tests.len() {
            Limit::Tests.check(id as u64 + 1)?;
            run.tests.push(test);
            cells_by_test.push(Vec::new());
        } else if run.tests[id].outcome == Outcome::Unknown {
            run.tests[id].outcome = test.outcome;
        } else if ![Outcome::Unknown, run.tests[id].outcome].contains(&test.outcome) {
            let name = &run.tests[id].name;
            return Err(problem(
                row,
                &format!("gives \"{name}\" a second outcome. Give each test a name of its own"),
            ));
        }
        counts.note_end(row, columns.count.max(Some(columns.function)));
        if let Some(label) = columns.label(row) {
            let function = labels.insert_full(label).0;
            Limit::Elements.check(labels.len() as u64)?;
            let count = columns.count.map_or(Ok(1), |column| counts.read(row, column))?;
            cells_by_test[id].push((function as ElementId, count));
        }
        Ok(())
    })?;
    run.layers[Functions].elements = labels.iter().map(|label| label::parse(label)).collect();
    run.layers[Functions].matrix.tests = cells_by_test.into_iter().map(Row::from_iter).collect();
    Ok(counts.finish(run, &totals))
}

/// Reads counts, and remembers what about them deserves a warning.
struct Counts<'a> {
    table: &'a Table<'a>,
    non_zero: u64,
    has_unknown: bool,
    is_last_row_short: bool,
}

impl<'a> Counts<'a> {
    fn of(table: &'a Table<'a>) -> Self {
        Self { table, non_zero: 0, has_unknown: false, is_last_row_short: false }
    }

    fn read(&mut self, row: &StringRecord, column: usize) -> Result<u64, ReadError> {
        let text = cell(row, column);
        let count = cells::count(text, self.table.separator).map_err(|why| {
            problem(
                row,
                &format!("has \"{text}\" under \"{}\", {why}", cell(&self.table.header.names, column)),
            )
        })?;
        self.has_unknown |= count.is_none();
        self.non_zero += u64::from(count > Some(0));
        Limit::Counts.check(self.non_zero)?;
        Ok(count.unwrap_or(0))
    }

    fn note_end(&mut self, row: &StringRecord, last_needed: Option<usize>) {
        let last = last_needed.max(self.table.header.outcome);
        self.is_last_row_short = last.is_some_and(|column| cell(row, column).is_empty());
    }

    fn finish(self, mut run: Run, ignored: &[String]) -> Run {
        let text = self.table.text;
        if !ignored.is_empty() {
            let message = format!("Left out of {} as notes or totals: {}.", text.path, examples(ignored));
            run.warnings.push(Warning::new(WarningCode::IgnoredCells, message));
        }
        if self.has_unknown {
            run.warnings.extend(warnings::unknown_counts(&[text.path]));
        }
        if self.is_last_row_short && !text.content.ends_with(['\n', '\r']) {
            run.warnings.push(warnings::possibly_truncated(text.path));
        }
        run
    }
}
