//! The tables of the BugsJS dataset: `Projects.csv`, and each project's bugs and commands.

use super::names;
use crate::source::table::filled_rows;
use crate::source::text::decode;

/// The row whose first cell is this project's name or this bug's number, with its headings. Empty cells are left out.
pub fn dataset_row(bytes: &[u8], wanted: &str) -> Option<Vec<(String, String)>> {
    let text = decode(bytes);
    // The dataset uses semicolons, and a spreadsheet that saves it again may not.
    let separator = text.bytes().find(|byte| b";,\t".contains(byte))?;
    let mut records = filled_rows(&text, separator);
    let header = records.next()?;
    let row = records.find(|row| row.get(0).map(names::key) == Some(names::key(wanted)))?;
    let filled =
        header.iter().map(str::trim).zip(row.iter().map(str::trim)).filter(|(_, cell)| !cell.is_empty());
    Some(filled.map(|(heading, cell)| (heading.into(), cell.into())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_row_by_any_spelling_of_its_name() {
        let table = "\u{feff}Name;Command;Version\r\nHexo;a;8\r\nNode-redis;\"a; b,c\";\r\n".as_bytes();
        let cells = [("Name", "Node-redis"), ("Command", "a; b,c")]
            .map(|(heading, cell)| (heading.into(), cell.into()));
        assert_eq!(dataset_row(table, "node_redis"), Some(cells.into()));
        assert_eq!(dataset_row(table, "Name"), None);
    }
}
