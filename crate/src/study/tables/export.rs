//! Writes a study's tables.

use itertools::Itertools;
use serde::Deserialize;
use tsify::Tsify;

use super::overall::DISTRIBUTION;
use crate::report::text;
use crate::study::error::StudyError;
use crate::study::table::{Cell, Table};

/// The id that selects every table.
const ALL: &str = "all";
/// What CSV holds unless another table is chosen.
const RAW_DATA: &str = "ranks";
/// From rank 1 to the ranks past 10.
const SHADES: [&str; 5] = ["█", "▓", "▒", "░", "·"];
const BAR_WIDTH: u32 = 40;

/// The ways to write a study's tables.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum TableFormat {
    /// Aligned columns for a terminal.
    Table,
    /// Numbers in full, with no titles.
    Csv,
    /// A section per table.
    Markdown,
}

/// Writes the tables with these ids. Without ids: the main tables, or for CSV the rank of each bug.
pub fn export_tables(tables: &[Table], format: TableFormat, ids: &[String]) -> Result<String, StudyError> {
    let with_id = |id: &String| {
        let unknown = || StudyError::UnknownTable {
            id: id.clone(),
            known: tables.iter().map(|table| &table.id).join(", "),
        };
        tables.iter().find(|table| table.id == *id).ok_or_else(unknown)
    };
    let chosen: Vec<_> = match ids {
        [] if format == TableFormat::Csv => tables.iter().filter(|table| table.id == RAW_DATA).collect(),
        [] => tables.iter().filter(|table| table.main).collect(),
        _ if ids.iter().any(|id| id == ALL) => tables.iter().collect(),
        _ => ids.iter().map(with_id).try_collect()?,
    };
    let write = match format {
        TableFormat::Table => Table::to_terminal,
        TableFormat::Csv => Table::to_csv,
        TableFormat::Markdown => Table::to_markdown,
    };
    let is_plotted = |table: &Table| table.id == DISTRIBUTION && format != TableFormat::Csv;
    Ok(chosen
        .into_iter()
        .map(|table| if is_plotted(table) { write(&table.with_bars()) } else { write(table) })
        .join("\n"))
}

impl Table {
    /// Draws each row's shares of Top-1 to Top-10 with characters.
    fn with_bars(&self) -> Self {
        let mut table = self.clone();
        for row in &mut table.rows {
            let shade = |position: u32| {
                let middle = (f64::from(position) + 0.5) / f64::from(BAR_WIDTH);
                SHADES[row.iter().skip(2).take(4).filter(|top| top.value < Some(middle)).count()]
            };
            row.push(Cell::text(&(0..BAR_WIDTH).map(shade).collect::<String>()));
        }
        let [first, third, fifth, tenth, rest] = SHADES;
        table.columns.push("Plot".into());
        table.noted(&format!(
            "{first} rank 1, {third} up to 3, {fifth} up to 5, {tenth} up to 10, {rest} past 10."
        ))
    }

    fn to_terminal(&self) -> String {
        let rows = self.written(|cell| "  ".repeat(cell.depth) + &text::terminal(&cell.text));
        let mut lines = text::aligned_lines(&rows, |column| self.is_numeric(column));
        lines.extend((!self.note.is_empty()).then(|| text::terminal(&self.note).into()));
        format!("{}\n  {}\n", text::terminal(&self.title), lines.join("\n  "))
    }

    fn to_csv(&self) -> String {
        let exact = |cell: &Cell| {
            cell.value.map_or_else(|| text::spreadsheet(&cell.text).into(), |value| value.to_string())
        };
        text::csv_table(self.written(exact))
    }

    fn to_markdown(&self) -> String {
        let rows = self.written(|cell| {
            let emphasis = if cell.best { "**" } else { "" };
            format!("{}{emphasis}{}{emphasis}", "&emsp;".repeat(cell.depth), text::markdown(&cell.text))
        });
        let note =
            if self.note.is_empty() { String::new() } else { format!("\n{}\n", text::markdown(&self.note)) };
        let table = text::markdown_table(&rows, |column| self.is_numeric(column));
        format!("## {}\n\n{table}{note}", text::markdown(&self.title))
    }

    /// The header, then the rows.
    fn written(&self, write: impl Fn(&Cell) -> String) -> Vec<Vec<String>> {
        let header = self.columns.iter().map(|heading| write(&Cell::text(heading))).collect();
        [header].into_iter().chain(self.rows.iter().map(|row| row.iter().map(&write).collect())).collect()
    }

    fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row.get(column).is_some_and(|cell| cell.value.is_some()))
    }
}
