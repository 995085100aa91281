//! The tables that have a row per project or class.

use super::overall::{COMPARISON, SHARES, SUMMARY, comparison_row, shares_row, summary_row};
use crate::study::breakdown::{CrossRow, CrossTable, Part};
use crate::study::classes::Class;
use crate::study::evaluation::Evaluation;
use crate::study::table::{Cell, Table, mark_best};

/// One way of splitting the bugs.
struct Split<'a> {
    id: &'a str,
    heading: &'a str,
    parts: &'a [Part],
    /// The narrowest classes that the main table has room for.
    depth: usize,
}

pub fn tables(evaluation: &Evaluation) -> Vec<Table> {
    let by = &evaluation.breakdowns;
    let splits = [
        Split { id: "project", heading: "Project", parts: &by.project, depth: 0 },
        Split { id: "fix-pattern", heading: "Fix pattern", parts: &by.fix_pattern, depth: 0 },
        Split { id: "taxonomy", heading: "Taxonomy class", parts: &by.taxonomy, depth: 1 },
    ];
    let mut tables = Vec::new();
    for split in splits {
        tables.extend([
            split.mean_ranks(&evaluation.techniques),
            split.detail("summary", "All metrics", &SUMMARY, |part| {
                part.summary.iter().map(summary_row).collect()
            }),
            split.detail("distribution", "Distribution of ranks", &SHARES, |part| {
                part.summary.iter().map(shares_row).collect()
            }),
            split.detail("comparisons", "Against the reference", &COMPARISON, |part| {
                part.comparisons.iter().map(comparison_row).collect()
            }),
        ]);
    }
    let (studied, catalog) = (evaluation.cross_table.as_ref(), evaluation.catalog_cross_table.as_ref());
    tables.extend(studied.map(|table| cross("cross", "Taxonomy against fix pattern", table)));
    tables.extend(catalog.map(|table| {
        cross("catalog-cross", "Taxonomy against fix pattern in the whole catalogue", table).on_request()
    }));
    tables
}

impl Split<'_> {
    fn mean_ranks(&self, techniques: &[String]) -> Table {
        let row = |part: &Part| {
            let mean = |technique: &String| {
                part.summary.get(technique).map(|summary| Cell::rounded(summary.mean_rank))
            };
            let mut row = vec![name(&part.class), Cell::count(part.bugs)];
            row.extend(techniques.iter().map(|technique| mean(technique).unwrap_or_default()));
            mark_best(row[2..].iter_mut(), f64::min);
            row
        };
        let rows = self.parts.iter().filter(|part| part.class.depth <= self.depth).map(row).collect();
        let mut table = Table::new(self.id, &self.title("Mean rank"), &[self.heading, "Bugs"], rows);
        table.columns.extend_from_slice(techniques);
        table
    }

    /// An overall table again for every part, down to the narrowest class.
    fn detail(&self, id: &str, title: &str, columns: &[&str], rows_of: fn(&Part) -> Vec<Vec<Cell>>) -> Table {
        let rows = self
            .parts
            .iter()
            .flat_map(|part| rows_of(part).into_iter().map(|row| [vec![name(&part.class)], row].concat()));
        let columns = [&[self.heading], columns].concat();
        Table::new(&format!("{}-{id}", self.id), &self.title(title), &columns, rows.collect()).on_request()
    }

    fn title(&self, figures: &str) -> String {
        format!("{figures} by {}", self.heading.to_lowercase())
    }
}

fn cross(id: &str, title: &str, cross: &CrossTable) -> Table {
    let row = |row: &CrossRow| {
        let counts = [&row.bugs].into_iter().chain(&row.counts).map(|&count| Cell::count(count));
        [name(&row.class)].into_iter().chain(counts).collect()
    };
    let rows = cross.rows.iter().filter(|row| row.class.depth <= 1).map(row).collect();
    let mut table = Table::new(id, title, &["Taxonomy class", "Bugs"], rows);
    table.columns.extend(cross.fix_patterns.iter().map(|family| family.code.clone()));
    let key =
        cross.fix_patterns.iter().map(|family| format!("{}: {}", family.code, family.name.to_lowercase()));
    table.noted(&format!("A fix can have several patterns, or none. {}.", itertools::join(key, ", ")))
}

/// Names repeat in different branches of the taxonomy, so the code goes with them.
fn name(class: &Class) -> Cell {
    let text = if class.name == class.code {
        class.name.clone()
    } else {
        format!("{} ({})", class.name, class.code)
    };
    Cell { text, depth: class.depth, ..Cell::default() }
}
