//! Lays out a few lines of code, or of a repair, for a narrow screen.

use itertools::Itertools;

use crate::diagnosis::Mark;
use crate::report::text::terminal;
use crate::wording::clipped;

/// How many bytes of indentation all the lines share.
pub fn shared_indent<'a>(lines: impl IntoIterator<Item = &'a str>) -> usize {
    let filled = lines.into_iter().filter(|line| !line.trim().is_empty());
    filled.map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min().unwrap_or(0)
}

/// A line without `indent`, cut to `width` around its mark, and the carets for under it.
pub fn underlined(line: &str, indent: usize, mark: Option<Mark>, width: usize) -> (String, Option<String>) {
    let units = line.trim_end().encode_utf16().skip(indent).collect_vec();
    let shown = |units: &[u16]| terminal(&String::from_utf16_lossy(units).replace('\t', "  ")).into_owned();
    let Some(mark) = mark else { return (clipped(&shown(&units), width), None) };
    let [column, end] = [mark.column, mark.end_column.max(mark.column)]
        .map(|column| (column as usize).saturating_sub(indent).min(units.len()));
    let from = if units.len() > width && column > width * 2 / 3 { column - width / 3 } else { 0 };
    let before = if from > 0 { "…" } else { "" }.to_owned() + &shown(&units[from..column]);
    let [offset, length] = [before.chars().count(), shown(&units[column..end]).chars().count()];
    let carets = " ".repeat(offset) + &"^".repeat(length.min(width.saturating_sub(offset)).max(1));
    (clipped(&(before + &shown(&units[column..])), width), Some(carets))
}

/// A line that a patch removes or adds.
pub struct EditedLine<'a> {
    pub file: &'a str,
    /// Where it is, or would go, in the file as it stands. An added line that follows another edit has none.
    pub number: Option<u32>,
    pub is_added: bool,
    pub text: &'a str,
}

pub fn edited_lines(patch: &str) -> Vec<EditedLine<'_>> {
    let (mut file, mut next, mut is_in_edit, mut edited) = ("", 0u32, false, Vec::new());
    let mut lines = patch.lines().peekable();
    while let Some(line) = lines.next() {
        if let Some(header) = lines.next_if(|after| line.starts_with("--- ") && after.starts_with("+++ ")) {
            let path = header[4..].trim_end().trim_matches('"');
            file = path.strip_prefix("b/").unwrap_or(path);
        } else if let Some(ranges) = line.strip_prefix("@@ -") {
            next = ranges.split([',', ' ']).next().and_then(|first| first.parse().ok()).unwrap_or(0);
            is_in_edit = false;
        } else if let Some(text) = line.strip_prefix('-') {
            edited.push(EditedLine { file, number: Some(next), is_added: false, text });
            (next, is_in_edit) = (next.saturating_add(1), true);
        } else if let Some(text) = line.strip_prefix('+') {
            edited.push(EditedLine { file, number: (!is_in_edit).then_some(next), is_added: true, text });
            is_in_edit = true;
        } else if !line.starts_with('\\') {
            (next, is_in_edit) = (next.saturating_add(1), false);
        }
    }
    edited
}
