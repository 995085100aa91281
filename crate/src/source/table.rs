//! What all tables have in common, as people and spreadsheets save them.

use csv::StringRecord;

/// What may separate cells.
pub const SEPARATORS: [u8; 4] = *b",;\t|";
/// Spreadsheets often have a title and notes above the header.
pub const ROWS_SEARCHED: usize = 20;

/// The rows that hold anything but a fence of Markdown. Reading rows of any length from memory cannot fail.
pub fn filled_rows(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    let rows = builder.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    rows.filter(|row| !(row.as_slice().trim().is_empty() || row.len() == 1 && row[0].starts_with("```")))
}

/// A table whose header is known by its names.
pub struct Headed<Rows> {
    /// The names of the columns.
    pub header: StringRecord,
    /// The rows below the header, without its repeats.
    pub rows: Rows,
}

/// Finds the header among the first rows, under any separator.
pub fn below_header(
    text: &str,
    is_header: fn(&StringRecord) -> bool,
) -> Option<Headed<impl Iterator<Item = StringRecord>>> {
    SEPARATORS.into_iter().find_map(|separator| {
        let mut rows = filled_rows(text, separator);
        let header = rows.by_ref().take(ROWS_SEARCHED).find(is_header)?;
        Some(Headed { header, rows: rows.filter(move |row| !is_header(row)) })
    })
}

/// A cell without the space around it, or nothing.
pub fn cell(row: &StringRecord, column: usize) -> &str {
    row.get(column).unwrap_or_default().trim()
}

/// The column with a name, in any case, and with or without spaces between its words.
pub fn column_of(header: &StringRecord, name: &str) -> Option<usize> {
    header.iter().position(|title| {
        let letters = title.trim().bytes().filter(|byte| !matches!(byte, b' ' | b'_'));
        letters.map(|byte| byte.to_ascii_lowercase()).eq(name.bytes().map(|byte| byte.to_ascii_lowercase()))
    })
}

/// The line of the file on which a row starts.
pub fn line_of(row: &StringRecord) -> usize {
    row.position().map_or(0, |position| position.line() as usize)
}

/// Takes off the apostrophe that keeps a spreadsheet from running a cell as a formula.
pub fn unguarded(cell: &str) -> &str {
    let is_guarded = cell.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@']);
    cell.strip_prefix('\'').filter(|_| is_guarded).unwrap_or(cell)
}

/// A whole number, also as a data frame writes it where a column has gaps (`12.0`), or with its thousands marked.
pub fn whole_number<T: std::str::FromStr>(cell: &str) -> Option<T> {
    let whole = [".0", ",0", ".00", ",00"].iter().find_map(|end| cell.strip_suffix(end)).unwrap_or(cell);
    match thousands_mark(whole) {
        Some((mark, _)) => whole.replace(mark, "").parse().ok(),
        None => whole.parse().ok(),
    }
}

/// The mark in `1,234,567` or `1 234`, and how often it occurs.
pub fn thousands_mark(cell: &str) -> Option<(char, usize)> {
    let mark = cell.chars().find(|character| !character.is_ascii_digit())?;
    let mut groups = cell.split(mark);
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let is_grouped =
        groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'))
            && groups.all(|group| group.len() == 3 && is_digits(group));
    (is_grouped && ",. '’_\u{a0}\u{202f}".contains(mark)).then(|| (mark, cell.matches(mark).count()))
}
