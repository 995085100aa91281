//! Tables of call counts, in the wide or the long form.

use csv::StringRecord;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::cells::{self, cell};
use super::rows::{Table, problem};
use crate::import::error::ReadError;
use crate::import::formats::label;
use crate::import::results::numbered;
use crate::import::warnings;
use crate::limits::Limit;
use crate::run::LayerKind::Functions;
use crate::run::{ElementId, Outcome, Row, RowWriter, Run, Test};
use crate::source::table::line_of;
use crate::warning::{Warning, WarningCode};
use crate::wording::examples;

/// Reads counts, and remembers what about them deserves a warning.
pub struct CountReader<'a> {
    table: &'a Table<'a>,
    non_zero: u64,
    has_unknown: bool,
    is_last_row_short: bool,
    left_out: Vec<String>,
}

impl<'a> CountReader<'a> {
    pub fn of(table: &'a Table<'a>) -> Self {
        Self { table, non_zero: 0, has_unknown: false, is_last_row_short: false, left_out: Vec::new() }
    }

    pub fn wide(mut self, functions: &[usize], ignored: &[usize]) -> Result<Run, ReadError> {
        let Table { text, separator, header, .. } = self.table;
        let name = |&column: &usize| cell(&header.names, column);
        Limit::Elements.check(functions.len() as u64)?;
        let (first, other_columns) = (self.table.rows().next().unwrap_or_default(), 1..header.names.len());
        let is_number = |column: usize| !cell(&first, column).starts_with(char::is_alphabetic);
        let other_columns =
            other_columns.filter(|it| functions.binary_search(it).is_err() && is_number(*it)).count() as u64;
        text.check_counts(*separator, || other_columns * text.lines().count() as u64)?;
        let (mut run, mut writer) = (Run::default(), RowWriter::default());
        run.layers[Functions].elements =
            functions.iter().map(name).map(cells::unguarded).map(label::parse).collect();
        // pandas and spreadsheets number the rows in a first column with no name.
        let unnamed = (1..header.names.len()).filter(|it| Some(*it) != header.test && name(it).is_empty());
        let unnamed = unnamed.collect_vec();
        let mut may_be_sums = Vec::new();
        for row in self.table.rows() {
            let Some(mut test) = self.test_in(&row, functions.last().copied())? else { continue };
            let mut nameless = unnamed.iter().copied().chain(header.names.len()..row.len());
            if nameless.any(|column| !cell(&row, column).is_empty()) {
                let cause = "has a cell in a column with no name. Quote titles that hold the separator";
                return Err(problem(&row, cause));
            }
            // Without a column of names, only a missing outcome tells a row of sums from a test with the same counts.
            let word = header.outcome.map_or("", |column| cell(&row, column));
            if cells::may_be_total(&test.name)
                && cells::outcome_word(word).is_none()
                && (header.test.is_some() || header.outcome.is_some() && word.is_empty())
            {
                may_be_sums.push((run.tests.len(), row_name(&row, &test.name)));
            }
            for (id, &column) in (0..).zip(functions) {
                writer.push(id, self.count(&row, column)?);
            }
            if test.name.is_empty() {
                test.name = numbered(run.tests.len());
            }
            run.push_test(test, writer.finish()?);
            Limit::Tests.check(run.tests.len() as u64)?;
        }
        self.left_out.extend(remove_sums(&mut run, may_be_sums));
        self.left_out.extend(ignored.iter().map(name).map(String::from));
        run.warnings.extend(header.doubtful.iter().map(|column| {
            let advice = match header.outcome == Some(*column) {
                true => "the outcomes. If it is a function, add a column named \"outcome\"",
                false => "a function's counts. If it describes the tests, remove it",
            };
            Warning::new(
                WarningCode::GuessedColumn,
                format!("Took \"{}\" in {} for {advice}.", name(column), text.path),
            )
        }));
        Ok(self.finish(run))
    }

    /// The outcome need only be on one of a test's rows.
    pub fn long(mut self, label: [Option<usize>; 3], count: Option<usize>) -> Result<Run, ReadError> {
        let mut tests = IndexMap::<String, (Outcome, Vec<_>), FxBuildHasher>::default();
        let (mut labels, mut name) = (IndexSet::with_hasher(FxBuildHasher), String::new());
        for row in self.table.rows() {
            let Some(test) = self.test_in(&row, count.max(label[1]))? else { continue };
            if test.name.is_empty() && label[1].is_some_and(|column| cell(&row, column).is_empty()) {
                self.left_out.push(row_name(&row, ""));
                continue;
            }
            // Pivot tables name a test on its first row only.
            if !test.name.is_empty() {
                name = test.name;
            }
            let (outcome, counts) = tests.entry(name.clone()).or_default();
            if *outcome == Outcome::Unknown {
                *outcome = test.outcome;
            } else if ![Outcome::Unknown, *outcome].contains(&test.outcome) {
                let cause = format!("gives \"{name}\" a second outcome. Give each test a name of its own");
                return Err(problem(&row, &cause));
            }
            let label = match label.map(|column| column.map_or("", |it| cells::unguarded(cell(&row, it)))) {
                [_, "", _] => continue,
                ["", function, ""] => function.into(),
                parts => parts.join(":"),
            };
            let count = count.map_or(Ok(1), |column| self.count(&row, column))?;
            counts.push((labels.insert_full(label).0 as ElementId, count));
            Limit::Tests.check(tests.len() as u64).and(Limit::Elements.check(labels.len() as u64))?;
        }
        let mut run = Run::default();
        run.layers[Functions].elements = labels.iter().map(|label| label::parse(label)).collect();
        for (name, (outcome, counts)) in tests {
            run.push_test(Test::new(name, outcome), Row::from_iter(counts));
        }
        Ok(self.finish(run))
    }

    fn test_in(&mut self, row: &StringRecord, last_needed: Option<usize>) -> Result<Option<Test>, ReadError> {
        let (header, test) = (&self.table.header, self.table.test_in(row)?);
        self.left_out
            .extend(header.test.filter(|_| test.is_none()).map(|column| row_name(row, cell(row, column))));
        self.is_last_row_short =
            test.is_some() && last_needed.max(header.outcome).is_some_and(|it| cell(row, it).is_empty());
        Ok(test)
    }

    fn count(&mut self, row: &StringRecord, column: usize) -> Result<u64, ReadError> {
        let (text, names) = (cell(row, column), &self.table.header.names);
        let count = cells::count(text, self.table.separator).map_err(|why| {
            problem(row, &format!("has \"{text}\" under \"{}\", {why}", cell(names, column)))
        })?;
        self.has_unknown |= count.is_none();
        self.non_zero += u64::from(count > Some(0));
        Limit::Counts.check(self.non_zero)?;
        Ok(count.unwrap_or(0))
    }

    fn finish(self, mut run: Run) -> Run {
        let text = self.table.text;
        if !self.left_out.is_empty() {
            let message = format!(
                "Left out of {} as notes or totals: {}. To rank a function of such a name, write it as file:name.",
                text.path,
                examples(self.left_out)
            );
            run.warnings.push(Warning::new(WarningCode::IgnoredCells, message));
        }
        run.warnings.extend(warnings::unknown_counts(self.has_unknown.then_some(text.path)));
        if self.is_last_row_short && !text.content.ends_with(['\n', '\r']) {
            run.warnings.push(warnings::possibly_truncated(text.path));
        }
        run
    }
}

fn row_name(row: &StringRecord, name: &str) -> String {
    if name.is_empty() { format!("line {}", line_of(row)) } else { name.into() }
}

/// Removes the test among `candidates` whose counts are the sums of all the others', and gives its row's name.
fn remove_sums(run: &mut Run, candidates: Vec<(usize, String)>) -> Option<String> {
    let layer = &mut run.layers[Functions];
    let rows = &mut layer.matrix.tests;
    if candidates.is_empty() || rows.len() < 3 {
        return None;
    }
    let mut sums = vec![0_u64; layer.elements.len()];
    rows.iter()
        .flat_map(Row::iter)
        .for_each(|(id, count)| sums[id as usize] = sums[id as usize].saturating_add(count));
    // The sums include that row, so they are twice its counts.
    let halves: Row = (0..).zip(sums.iter().map(|sum| sum / 2)).collect();
    let is_even = sums.iter().all(|sum| sum % 2 == 0);
    let (id, name) = candidates.into_iter().rfind(|(id, _)| is_even && rows[*id] == halves)?;
    rows.remove(id);
    run.tests.remove(id);
    Some(name)
}
