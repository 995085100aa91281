//! A table of figures, which the terminal, Markdown, CSV and the page can all show.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// One table of a study.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Table {
    /// Stable, for choosing it.
    pub id: String,
    pub title: String,
    /// How to read it, or nothing.
    pub note: String,
    /// Whether a report shows it without being asked to.
    pub main: bool,
    pub columns: Vec<String>,
    /// A cell per column.
    pub rows: Vec<Vec<Cell>>,
}

/// Text, or a number with its rounded form.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Cell {
    pub text: String,
    /// The exact number, if it is one.
    pub value: Option<f64>,
    /// How far a subclass is indented.
    pub depth: usize,
    /// Whether no technique did better, while some did worse.
    pub best: bool,
}

impl Table {
    pub(super) fn new(id: &str, title: &str, columns: &[&str], rows: Vec<Vec<Cell>>) -> Self {
        let columns = columns.iter().map(|&heading| heading.into()).collect();
        Self { id: id.into(), title: title.into(), note: String::new(), main: true, columns, rows }
    }

    pub(super) fn noted(self, note: &str) -> Self {
        Self { note: note.into(), ..self }
    }

    pub(super) fn on_request(self) -> Self {
        Self { main: false, ..self }
    }
}

impl Cell {
    pub(super) fn text(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(super) fn number(value: f64, text: String) -> Self {
        Self { text, value: Some(value), ..Self::default() }
    }

    pub(super) fn exact(value: impl Into<f64>) -> Self {
        let value = value.into();
        Self::number(value, value.to_string())
    }

    pub(super) fn count(count: usize) -> Self {
        Self::exact(count as f64)
    }

    pub(super) fn rounded(value: f64) -> Self {
        Self::number(value, format!("{:.2}", half_up(value, 100.0)))
    }

    pub(super) fn percent(share: f64) -> Self {
        Self::number(share, format!("{:.1}%", half_up(share * 100.0, 10.0)))
    }
}

/// Formatting alone would round 80.125 to the even 80.12, unlike the papers and spreadsheets.
fn half_up(value: f64, parts: f64) -> f64 {
    (value * parts).round() / parts
}

/// Which of two numbers is better.
pub type Better = fn(f64, f64) -> f64;

/// Marks the best of these cells, unless all are equal.
pub fn mark_best<'a>(cells: impl Iterator<Item = &'a mut Cell>, better: Better) {
    let cells: Vec<_> = cells.filter(|cell| cell.value.is_some()).collect();
    let best = cells.iter().filter_map(|cell| cell.value).reduce(better);
    if cells.iter().any(|cell| cell.value != best) {
        cells.into_iter().for_each(|cell| cell.best = cell.value == best);
    }
}
