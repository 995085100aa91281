//! The columns of the long form, which has a row per test and function.

use csv::StringRecord;

use super::columns::Columns;
use super::{cell, cells};

/// Each list is in order of preference.
pub const FUNCTION: &str = "function functions functionname func method methods methodname element fn";
const COUNT: &str = "count counts calls callcount hits frequency times n";
const FILE: &str = "file path filename filepath sourcefile source module";

pub struct LongColumns {
    pub function: usize,
    pub count: Option<usize>,
    file: Option<usize>,
    line: Option<usize>,
}

impl LongColumns {
    /// Either the function's column or the count's may have any name, if no other column could be it.
    pub fn among(columns: &Columns<'_>, free: &[usize], test: usize) -> Option<Self> {
        let named = |names| columns.named(names, &|column| free.contains(&column));
        let (file, line, count) = (named(FILE), named("line"), named(COUNT));
        let is_label = |column: usize| {
            let key = columns.keys[column].to_ascii_lowercase();
            columns.may_be_detail(column)
                || ["id", "index", "line", "column"].iter().any(|end| key.ends_with(end))
        };
        let (mut texts, mut numbers) = (Vec::new(), Vec::new());
        for &column in free.iter().filter(|&&column| ![file, count].contains(&Some(column))) {
            if columns.has_text(column) {
                texts.push(column);
            } else if columns.has_counts(column) && !is_label(column) && column > test {
                numbers.push(column);
            }
        }
        let function = match columns.named(FUNCTION, &|column| texts.contains(&column)) {
            // With several columns of counts, it is a note in the wide form, such as an HTTP method.
            Some(function) if count.is_some() || numbers.len() < 2 => function,
            None if count.is_some() && numbers.is_empty() && texts.len() == 1 => texts[0],
            _ => return None,
        };
        Some(Self { function, count: count.or(numbers.pop()), file, line })
    }

    pub fn label(&self, row: &StringRecord) -> Option<String> {
        let text = |column: Option<usize>| cells::unguarded(column.map_or("", |column| cell(row, column)));
        match (text(self.file), text(Some(self.function)), text(self.line)) {
            (_, "", _) => None,
            ("", name, "") => Some(name.into()),
            (file, name, line) => Some(format!("{file}:{name}:{line}")),
        }
    }
}
