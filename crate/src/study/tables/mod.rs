//! Lays a study out as tables.

mod bugs;
mod export;
mod overall;
mod parts;

pub use export::{TableFormat, export_tables};

use super::evaluation::Evaluation;
use super::table::Table;

/// Every table that has something in it.
pub(super) fn of(evaluation: &Evaluation) -> Vec<Table> {
    let all = [overall::tables(evaluation), parts::tables(evaluation), bugs::tables(evaluation)];
    all.into_iter().flatten().filter(|table| !table.rows.is_empty()).collect()
}
