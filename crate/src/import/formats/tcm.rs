//! TCM: sections of tests, of elements ("units under test"), and of rows of `index count` pairs.

use super::label;
use crate::case::Case;
use crate::import::error::{ReadError, malformed, on_line};
use crate::import::results::error_in;
use crate::import::text::Text;
use crate::import::warnings;
use crate::limits::Limit;
use crate::run::LayerKind::Functions;
use crate::run::{ElementId, Outcome, Row, RowWriter, Test};
use crate::source::paths::is_one_of;
use crate::wording::counted;

/// The last two are skipped. FLITSR lists elements with equal coverage in `#groups`, but rows still name elements.
const SECTIONS: [&str; 5] = ["#tests", "#uuts", "#matrix", "#metadata", "#groups"];

pub fn detect(text: Text<'_>) -> bool {
    text.first_lines(5).any(|line| is_one_of(line, "#tests #uuts #metadata #groups"))
        && !text.path.ends_with(".md")
}

pub fn read(text: Text<'_>) -> Result<Case, ReadError> {
    let (mut case, mut section, mut cells) = (Case::default(), "", 0);
    let (mut unseen, mut writer, run) = (SECTIONS.to_vec(), RowWriter::default(), &mut case.run);
    for (number, line) in text.lines() {
        if let Some(next) = unseen.iter().position(|name| name.eq_ignore_ascii_case(line)) {
            section = unseen.remove(next);
            continue;
        }
        let (functions, problem) = (&mut run.layers[Functions], |problem| on_line(number, problem));
        match section {
            // An empty row is a test that ran nothing.
            "#matrix" if functions.matrix.tests.len() < run.tests.len() => {
                let row = row(line, functions.elements.len(), &mut writer, problem)?;
                cells += row.len() as u64;
                functions.matrix.tests.push(row);
            }
            _ if line.is_empty() => {}
            "#matrix" => return Err(problem("is a row of the matrix beyond the last test")),
            "#tests" => run.tests.push(test(line).ok_or_else(|| problem("has no PASSED, FAILED or ERROR"))?),
            "#uuts" => {
                let (label, marks) =
                    line.split_once(" | ").map_or((line, None), |(label, marks)| (label, Some(marks)));
                if let Some(marks) = marks {
                    let numbers = marks.split('|').filter_map(|mark| mark.trim().parse().ok());
                    case.faults.mark(functions.elements.len() as ElementId, numbers);
                }
                functions.elements.push(label::parse(label.trim_end()));
            }
            _ => {}
        }
        Limit::Tests.check(run.tests.len() as u64).and(Limit::Counts.check(cells))?;
        Limit::Elements.check(run.element_count() as u64)?;
    }
    let (tests, rows) = (run.tests.len(), run.layers[Functions].matrix.tests.len());
    if tests == 0 || rows < tests {
        return Err(malformed(format!(
            "it has {} for {}",
            counted(rows, "matrix row"),
            counted(tests, "test")
        )));
    }
    run.warnings
        .extend((!text.content.ends_with(['\n', '\r'])).then(|| warnings::possibly_truncated(text.path)));
    Ok(case)
}

/// `NAME OUTCOME`, then free text: usually the exception, or from our export the title with its spaces.
fn test(line: &str) -> Option<Test> {
    let mut spaces = line.match_indices([' ', '\t']).map(|(at, _)| (line[..at].trim_end(), &line[at + 1..]));
    spaces.find_map(|(name, rest)| {
        let (word, note) = rest.split_once([' ', '\t']).unwrap_or((rest, ""));
        let is_outcome =
            |words| is_one_of(word, words) && (note.is_empty() || !word.contains(char::is_lowercase));
        let outcome = match (is_outcome("PASSED"), is_outcome("FAILED ERROR")) {
            (true, _) => Outcome::Passed,
            (_, true) => Outcome::Failed,
            _ => return None,
        };
        let is_title = !note.is_empty() && label::as_word(note) == name;
        let error = error_in(note).filter(|_| !is_title && outcome == Outcome::Failed);
        Some(Test { error, ..Test::new(if is_title { note } else { name }, outcome) })
    })
}

/// A matrix may have tens of millions of cells, so this is one pass over the bytes.
fn row(
    line: &str,
    elements: usize,
    writer: &mut RowWriter,
    problem: impl Fn(&'static str) -> ReadError,
) -> Result<Row, ReadError> {
    let (bytes, mut at, mut next) = (line.as_bytes(), 0, 0);
    let mut out_of_order = Vec::new();
    while at < bytes.len() {
        let (Some(index), Some(count)) = (number(bytes, &mut at), number(bytes, &mut at)) else {
            return Err(problem("is not made of pairs of index and count"));
        };
        if index >= elements as u64 {
            return Err(problem("refers to an element that #uuts does not list"));
        } else if index >= next {
            writer.push(index as ElementId, count);
            next = index + 1;
        } else {
            out_of_order.push((index as ElementId, count));
            Limit::Elements.check(out_of_order.len() as u64)?;
        }
    }
    let row = writer.finish()?;
    Ok(if out_of_order.is_empty() { row } else { row.iter().chain(out_of_order).collect() })
}

/// Reads the digits at `at`, and the spaces after them.
#[inline(always)]
fn number(bytes: &[u8], at: &mut usize) -> Option<u64> {
    let (start, mut value) = (*at, 0_u64);
    while *at < bytes.len() && bytes[*at].is_ascii_digit() {
        value = if value < u64::MAX / 10 { value * 10 + u64::from(bytes[*at] - b'0') } else { u64::MAX };
        *at += 1;
    }
    let has_digits = *at > start;
    while *at < bytes.len() && matches!(bytes[*at], b' ' | b'\t') {
        *at += 1;
    }
    if has_digits { Some(value) } else { None }
}
