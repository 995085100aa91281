//! Faults listed in a CSV file, with the columns `bug`, `file`, `line` or `name`, and optionally `column` and `fault`.

use csv::StringRecord;
use indexmap::IndexSet;

use super::locate::{Code, EditPosition, SourceFile};
use super::{Faults, FaultsError};
use crate::run::{Element, ElementId, Run};
use crate::source::table::{self, Headed, column_of, unguarded};

/// The faults of any number of bugs.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FaultTable {
    /// In the file's order.
    pub rows: Vec<FaultRow>,
}

/// One faulty place. It has a line, a name or both.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FaultRow {
    /// The bug that it belongs to.
    pub bug: String,
    /// Its path, or the end of it.
    pub file: Option<String>,
    /// Any line of the function.
    pub line: Option<u32>,
    /// Tells apart functions that start on one line.
    pub column: Option<i32>,
    /// The function's name.
    pub name: Option<String>,
    /// Rows with the same text here are parts of one fault.
    pub fault: Option<String>,
}

impl FaultTable {
    /// Reads a table, whose header may follow title rows and may have other columns too.
    pub fn parse(text: &str) -> Result<Self, FaultsError> {
        let Headed { header, rows } = table::below_header(text, is_header).ok_or(FaultsError::NoHeader)?;
        let rows = rows.map(|record| {
            let row = table::line_of(&record) as u64;
            FaultRow::read(&header, &record).map_err(|problem| FaultsError::BadRow { row, problem })
        });
        Ok(Self { rows: rows.collect::<Result<_, _>>()? })
    }

    /// The elements that the rows name, whichever bugs they belong to.
    pub fn faulty(&self, run: &Run) -> Faults {
        let code = Code::of(run);
        let mut faults = Faults::default();
        let mut labels = IndexSet::new();
        for row in &self.rows {
            let number = row.fault.as_ref().map(|label| labels.insert_full(label).0 as u32);
            for file in row.files(&code) {
                row.functions_in(file).into_iter().for_each(|function| faults.mark(function, number));
                faults.statements.extend(
                    row.line.into_iter().flat_map(|line| file.statements_at(EditPosition::Line(line))),
                );
            }
        }
        faults
    }

    /// The rows that name no function of this run, as people would write them.
    pub fn unmatched(&self, run: &Run) -> Vec<String> {
        let code = Code::of(run);
        let is_lost = |row: &&FaultRow| row.files(&code).iter().all(|file| row.functions_in(file).is_empty());
        let described = |row: &FaultRow| {
            let line = row.line.map(|line| line.to_string());
            itertools::join([&row.file, &line, &row.name].into_iter().flatten(), ":")
        };
        self.rows.iter().filter(is_lost).map(described).collect()
    }
}

impl FaultRow {
    fn read(header: &StringRecord, record: &StringRecord) -> Result<Self, String> {
        let cell = |name: &str| {
            Some(unguarded(table::cell(record, column_of(header, name)?))).filter(|cell| !cell.is_empty())
        };
        // R writes a missing number as NA.
        let is_given = |text: &&str| *text != "NA";
        let row = Self {
            bug: cell("bug").ok_or("names no bug")?.into(),
            file: cell("file").map(|path| path.replace('\\', "/").trim_start_matches("./").into()),
            line: cell("line").filter(is_given).map(|text| whole_number(text, "line")).transpose()?,
            column: cell("column").filter(is_given).map(|text| whole_number(text, "column")).transpose()?,
            name: cell("name").map(String::from),
            fault: cell("fault").filter(is_given).map(String::from),
        };
        if row.name.is_none() && (row.file.is_none() || row.line.is_none()) {
            return Err("needs a file and a line, or a name".into());
        }
        Ok(row)
    }

    fn files<'a>(&self, code: &'a Code<'a>) -> Vec<&'a SourceFile<'a>> {
        match &self.file {
            // A matrix may have names and no paths.
            Some(path) => {
                code.file_meant(path).or(self.name.as_ref().and(code.file(""))).into_iter().collect()
            }
            None => code.files().iter().collect(),
        }
    }

    fn functions_in(&self, file: &SourceFile<'_>) -> Vec<ElementId> {
        let all = |is_meant: &dyn Fn(&Element) -> bool| -> Vec<_> {
            file.functions.iter().filter(|(_, function)| is_meant(function)).map(|(id, _)| *id).collect()
        };
        let is_named = |function: &Element| self.name.as_ref() == Some(&function.name);
        let Some(line) = self.line else { return all(&is_named) };
        let candidates = [
            all(&|function| {
                function.line == Some(line) && self.column.is_some() && function.column == self.column
            }),
            all(&|function| {
                is_named(function)
                    && (function.line.is_none() || EditPosition::Line(line).is_within(function))
            }),
            file.function_around(EditPosition::Line(line))
                .filter(|_| self.file.is_some())
                .into_iter()
                .collect(),
            all(&is_named),
        ];
        candidates.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
    }
}

fn is_header(record: &StringRecord) -> bool {
    let has = |name| column_of(record, name).is_some();
    has("bug") && (has("name") || has("file") && has("line"))
}

fn whole_number<T: std::str::FromStr>(text: &str, column: &str) -> Result<T, String> {
    table::whole_number(text)
        .ok_or_else(|| format!("has \"{text}\" as its {column}, which is not a whole number"))
}
