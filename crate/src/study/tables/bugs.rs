//! The tables that have a row per bug or fault. Their headings are those of the files that programs read.

use crate::study::bug::BugResult;
use crate::study::evaluation::Evaluation;
use crate::study::table::{Cell, Table, mark_best};

pub fn tables(evaluation: &Evaluation) -> Vec<Table> {
    vec![ranks(evaluation), faults(evaluation), left_out(evaluation)]
}

fn ranks(evaluation: &Evaluation) -> Table {
    let row = |bug: &BugResult| {
        let rank =
            |technique: &String| bug.ranks.get(technique).copied().map(Cell::exact).unwrap_or_default();
        let mut row: Vec<_> =
            [Cell::text(&bug.bug)].into_iter().chain(evaluation.techniques.iter().map(rank)).collect();
        mark_best(row.iter_mut(), f64::min);
        row
    };
    let mut table =
        Table::new("ranks", "Rank of each bug", &["bug"], evaluation.bugs.iter().map(row).collect());
    table.columns.extend_from_slice(&evaluation.techniques);
    table
}

/// As CSV, this can be edited and given back as a table of faults.
fn faults(evaluation: &Evaluation) -> Table {
    let faults = evaluation.bugs.iter().flat_map(|bug| bug.faults.iter().map(move |fault| (&bug.bug, fault)));
    let rows = faults.map(|(bug, fault)| {
        let [line, column] =
            [fault.line.map(Cell::exact), fault.column.map(Cell::exact)].map(Option::unwrap_or_default);
        vec![Cell::text(bug), Cell::text(fault.path()), line, column, Cell::text(&fault.name)]
    });
    Table::new("faults", "Known faults", &["bug", "file", "line", "column", "name"], rows.collect())
        .on_request()
}

fn left_out(evaluation: &Evaluation) -> Table {
    let unreached = format!("No failing test runs a faulty {}.", evaluation.level);
    let unreachable =
        evaluation.bugs.iter().filter(|bug| !bug.reachable).map(|bug| [&*bug.bug, "unreachable", &unreached]);
    let skipped = evaluation.skipped.iter().map(|skipped| [&*skipped.bug, "skipped", &skipped.reason]);
    let rows = unreachable.chain(skipped).map(|row| row.map(Cell::text).into()).collect();
    Table::new("left-out", "Left out of the summaries", &["bug", "status", "reason"], rows)
}
