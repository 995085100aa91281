//! Keeps users' text as text wherever it is written.

use std::borrow::Cow;
use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;
use serde::Serialize;
use tsify::Tsify;

use crate::warning::Warning;

/// A ranking or an answer as text, with the warnings that go with it.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct Export {
    /// The file's content.
    pub text: String,
    /// What the user should know.
    pub warnings: Vec<Warning>,
}

/// Control characters move a terminal's cursor, and the bidirectional ones reorder what is shown.
fn is_unsafe(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line with no escape sequences: unsafe characters are spelled out, as in `\u{1b}`.
pub fn terminal(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// The same JSON, safe to print: JSON itself escapes only the unsafe characters below the space.
pub fn printable_json(json: String) -> String {
    let is_unescaped = |character: char| character > ' ' && is_unsafe(character);
    if !json.contains(is_unescaped) {
        return json;
    }
    json.chars()
        .map(|c| if is_unescaped(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() })
        .collect()
}

/// Text for a line or table cell of Markdown, with no markup, HTML, link or mention left active.
pub fn markdown(text: &str) -> String {
    // GitHub looks for @user and #12 after it has undone backslashes, so only a code span keeps them plain.
    static REFERENCE: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"(@[\w-]|#\d|(?i:\bGH-)\d)[\w@#/-]*").ok());
    let text = terminal(text);
    let (mut written, mut next) = (String::new(), 0);
    for reference in REFERENCE.iter().flat_map(|pattern| pattern.find_iter(&text)) {
        written += &format!("{}`{}`", without_markup(&text[next..reference.start()]), reference.as_str());
        next = reference.end();
    }
    written + &without_markup(&text[next..])
}

fn without_markup(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // Even after a backslash, a backtick would join the run of one that ends a code span.
            '`' => escaped.push_str("&grave;"),
            '\\' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '!' | '$' | '@' => {
                escaped.extend(['\\', character])
            }
            _ => escaped.push(character),
        }
    }
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}

/// A fenced block of Markdown, whose fence nothing in the code can close.
pub fn markdown_code(code: &str, language: &str) -> String {
    let longest = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let language = language.replace(|character: char| !character.is_ascii_alphanumeric(), "");
    let code = code.lines().map(|line| line.split('\t').map(terminal).join("\t")).join("\n");
    format!("{fence}{language}\n{code}\n{fence}")
}

/// A CSV cell that no spreadsheet runs as a formula: one that could be gets a leading apostrophe.
pub fn spreadsheet(text: &str) -> Cow<'_, str> {
    let text = terminal(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}").into() } else { text }
}

/// Rows as CSV. Cells that hold users' text must have been through [`spreadsheet`].
pub fn csv_table<Row: IntoIterator<Item: AsRef<[u8]>>>(rows: impl IntoIterator<Item = Row>) -> String {
    let mut table = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in rows {
        // Writing to memory cannot fail.
        table.write_record(row).ok();
    }
    String::from_utf8_lossy(&table.into_inner().unwrap_or_default()).into_owned()
}

/// Rows as a Markdown table, the first being its header. Users' text must have been through [`markdown`].
pub fn markdown_table(rows: &[Vec<String>], is_numeric: impl Fn(usize) -> bool) -> String {
    let line = |cells: &[String]| format!("| {} |\n", cells.join(" | "));
    let Some((header, body)) = rows.split_first() else { return String::new() };
    let rule: Vec<_> =
        (0..header.len()).map(|column| if is_numeric(column) { "---:" } else { "---" }.into()).collect();
    [header, &rule].into_iter().chain(body).map(|cells| line(cells)).collect()
}

/// Rows as lines of aligned columns. Users' text must have been through [`terminal`].
pub fn aligned_lines(rows: &[Vec<String>], is_numeric: impl Fn(usize) -> bool) -> Vec<String> {
    let length = |cell: &String| cell.chars().count();
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widths: Vec<_> = (0..columns)
        .map(|column| rows.iter().filter_map(|row| row.get(column)).map(length).max().unwrap_or(0))
        .collect();
    let pad = |(column, cell): (usize, &String)| {
        let padding = " ".repeat(widths[column] - length(cell));
        if is_numeric(column) { padding + cell } else { cell.clone() + &padding }
    };
    rows.iter()
        .map(|row| row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ").trim_end().into())
        .collect()
}

/// A score for people: four significant digits or so.
pub fn short_score(score: f64) -> String {
    match score.abs() {
        f64::INFINITY => exact_score(score),
        size if size >= 1e7 || (size < 1e-3 && size > 0.0) => format!("{score:.2e}"),
        size if size >= 100.0 => format!("{score:.1}"),
        _ => format!("{score:.3}"),
    }
}

/// A score for programs, with infinities spelled as JavaScript does.
pub fn exact_score(score: f64) -> String {
    score.to_string().replace("inf", "Infinity")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminal_escapes_are_spelled_out() {
        assert_eq!(terminal("größe\u{1b}[2J\n\u{9b}\u{202e}"), r"größe\u{1b}[2J\n\u{9b}\u{202e}");
    }

    #[test]
    fn markup_is_escaped() {
        assert_eq!(markdown("<img> | [a](http://b) *c*"), r"&lt;img&gt; \| \[a\](http\://b) \*c\*");
    }

    #[test]
    fn mentions_and_fences_cannot_come_alive() {
        assert_eq!(
            markdown("`@a@b` asks in #12, not a # b"),
            r"&grave;`@a@b`&grave; asks in `#12`, not a \# b"
        );
        assert_eq!(markdown_code("a\n```\n\tb", "js\n"), "````js\na\n```\n\tb\n````");
    }

    #[test]
    fn formulas_are_quoted() {
        let cells = ["=1+1", " @a", "-x", "\t=a", "a=b"].map(spreadsheet);
        assert_eq!(cells, ["'=1+1", "' @a", "'-x", r"\t=a", "a=b"]);
    }

    #[test]
    fn scores_stay_short() {
        let scores = [0.57735, 0.0, 1234.56, 0.000_012_3, f64::NEG_INFINITY].map(short_score);
        assert_eq!(scores, ["0.577", "0.000", "1234.6", "1.23e-5", "-Infinity"]);
    }
}
