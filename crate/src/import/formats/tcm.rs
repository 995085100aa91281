//! TCM: sections of tests, of elements ("units under test"), and of rows of `index count` pairs.

use itertools::Itertools;

use super::{Format, Text, label, malformed, on_line};
use crate::import::error::ReadError;
use crate::import::partial::Piece;
use crate::import::paths::is_one_of;
use crate::import::results::error_in;
use crate::import::warnings;
use crate::limits::Limit;
use crate::run::{ElementId, Outcome, Row, Run, Test};
use crate::wording::counted;

pub const FORMAT: Format = Format {
    name: "a TCM matrix",
    detect: |text| {
        text.first_lines(5).any(|line| is_one_of(line, "#tests #uuts #metadata"))
            && !text.path.ends_with(".md")
    },
    read,
};

const SECTIONS: [&str; 5] = ["#tests", "#uuts", "#matrix", "#metadata", "#groups"];

fn read(text: Text<'_>) -> Result<Piece, ReadError> {
    let (mut run, mut section, mut cells) = (Run::default(), "", 0);
    let mut unseen = SECTIONS.to_vec();
    for (number, line) in text.lines() {
        if let Some(next) = unseen.iter().position(|name| name.eq_ignore_ascii_case(line)) {
            section = unseen.remove(next);
            continue;
        }
        let functions = &mut run.functions;
        match section {
            // An empty row is a test that ran nothing.
            "#matrix" if functions.matrix.tests.len() < run.tests.len() => {
                let row = row(line, functions.elements.len()).map_err(|problem| on_line(number, problem))?;
                cells += row.len() as u64;
                functions.matrix.tests.push(row);
            }
            _ if line.is_empty() => {}
            "#matrix" => return Err(on_line(number, "is a row of the matrix beyond the last test")),
            "#groups" => return Err(on_line(number, "groups elements, which is not supported")),
            "#tests" => {
                run.tests.push(test(line).ok_or_else(|| on_line(number, "has no PASSED, FAILED or ERROR"))?)
            }
            "#uuts" => {
                let faulty = line.split_once(" | ");
                functions.faults.extend(faulty.map(|_| functions.elements.len() as ElementId));
                functions.elements.push(label::parse(faulty.map_or(line, |(label, _)| label.trim_end())));
            }
            _ => {}
        }
        Limit::Tests.check(run.tests.len() as u64).and(Limit::Counts.check(cells))?;
        Limit::Elements.check(run.element_count() as u64)?;
    }
    let (tests, rows) = (run.tests.len(), run.functions.matrix.tests.len());
    if tests == 0 || rows < tests {
        return Err(malformed(&format!(
            "it has {} for {}",
            counted(rows, "matrix row"),
            counted(tests, "test")
        )));
    }
    if !text.content.ends_with(['\n', '\r']) {
        run.warnings.push(warnings::possibly_truncated(text.path));
    }
    Ok(Piece::Run(Box::new(run)))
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

fn row(line: &str, elements: usize) -> Result<Row, &'static str> {
    let mut pairs = line.split_ascii_whitespace().tuples();
    let cells = pairs.by_ref().take(Limit::Elements.most() as usize).map(|(index, count)| {
        let (index, count) =
            index.parse().ok().zip(count.parse().ok()).ok_or("has something other than whole numbers")?;
        ((index as usize) < elements)
            .then_some((index, count))
            .ok_or("refers to an element that #uuts does not list")
    });
    let row = cells.collect::<Result<Vec<(ElementId, u64)>, _>>()?.into_iter().collect();
    let is_whole = pairs.next().is_none() && pairs.into_buffer().len() == 0;
    is_whole.then_some(row).ok_or("is not made of pairs of index and count")
}
