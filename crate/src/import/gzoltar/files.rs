//! Recognises and reads each of GZoltar's files. Nothing in them is quoted, and names hold commas.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::case::Case;
use crate::import::error::{ReadError, on_line};
use crate::import::results::{Results, error_in, numbered};
use crate::import::text::{BYTES_SNIFFED, Text};
use crate::limits::Limit;
use crate::run::LayerKind::Functions;
use crate::run::{Element, ElementId, Outcome, RowWriter, Run, Test};

/// What the matrix or the spectra hold. The tests are ordinary results.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    /// Numbered tests with their outcomes and counts, but no elements.
    Matrix { run: Box<Run>, columns: usize },
    /// Elements and known faults, with no tests.
    Spectra(Box<Case>),
}

pub fn is_matrix(text: Text<'_>) -> bool {
    let line = text.first_lines(1).next().unwrap_or_default();
    // A row may be longer than the part of the file that is looked at.
    let counts =
        line.strip_suffix(['+', '-']).unwrap_or(if line.len() < BYTES_SNIFFED - 1 { "" } else { line });
    counts.contains([' ', '\t']) && counts.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b' ' | b'\t'))
}

pub fn read_matrix(text: Text<'_>) -> Result<Part, ReadError> {
    text.check_counts(b' ', || 0)?;
    let (mut run, mut row, mut first_width, mut cells) = (Run::default(), RowWriter::default(), None, 0);
    for (number, line) in text.filled_lines() {
        let problem = |problem: &str| on_line(number, problem);
        let counts = line.strip_suffix(['+', '-']).ok_or_else(|| problem("does not end with + or -"))?;
        let mut width = 0;
        for count in counts.split_ascii_whitespace() {
            row.push(width, count.parse().map_err(|_| problem("has something other than counts"))?);
            width += 1;
            Limit::Elements.check(width.into())?;
        }
        let (expected, tests, row) = (*first_width.get_or_insert(width), run.tests.len() + 1, row.finish()?);
        if width != expected {
            return Err(problem(&format!("has {width} counts, and the first has {expected}")));
        }
        cells += row.len() as u64;
        Limit::Tests.check(tests as u64).and(Limit::Counts.check(cells))?;
        let outcome = if line.ends_with('+') { Outcome::Passed } else { Outcome::Failed };
        run.push_test(Test::new(numbered(run.tests.len()), outcome), row);
    }
    Ok(Part::Matrix { run: run.into(), columns: first_width.unwrap_or(0) as usize })
}

/// What a spreadsheet puts around cells.
fn is_padding(character: char) -> bool {
    matches!(character, ',' | ';' | '\t' | '"' | ' ')
}

fn is_spectra_header(line: &str) -> bool {
    line.trim_matches(is_padding).eq_ignore_ascii_case("name")
}

/// Versions before 1.7 write no header.
pub fn is_spectra(text: Text<'_>) -> bool {
    let lines: Vec<_> = text.first_lines(2).collect();
    let is_located =
        |line: &str| !line.contains(' ') && element(line).is_some_and(|(found, _)| found.line.is_some());
    match lines[..] {
        [header, first] if is_spectra_header(header) => element(first).is_some(),
        _ => !lines.is_empty() && lines.into_iter().all(is_located),
    }
}

/// The lines that hold more than padding.
fn rows(text: Text<'_>) -> impl Iterator<Item = (usize, &str)> {
    text.lines().filter(|(_, line)| !line.chars().all(is_padding))
}

pub fn read_spectra(text: Text<'_>) -> Result<Part, ReadError> {
    let mut case = Case::default();
    let elements = &mut case.run.layers[Functions].elements;
    for (number, line) in rows(text).filter(|(_, line)| !is_spectra_header(line)) {
        let (element, marks) =
            element(line).ok_or_else(|| on_line(number, "is not of the form package$Class#method():line"))?;
        if element.line.is_none() && elements.last().is_some_and(|last| last.line.is_some()) {
            return Err(on_line(number, "has no line number, unlike those before it"));
        }
        if !marks.is_empty() {
            case.faults.mark(elements.len() as ElementId, marks.iter().filter_map(|mark| mark.parse().ok()));
        }
        elements.push(element);
        Limit::Elements.check(elements.len() as u64)?;
    }
    Ok(Part::Spectra(case.into()))
}

/// `package$Class$Inner#method(int,int):line`, or the old `package.Class#line`. FLITSR adds a fault's number, as `:0`.
fn element(text: &str) -> Option<(Element, Vec<&str>)> {
    let (class, member) =
        text.trim_matches(is_padding).split_once('#').filter(|(class, _)| !class.is_empty())?;
    let mut fields = member.split(':');
    let (method, line) = match (fields.next()?, member.parse()) {
        (_, Ok(line)) => (class, Some(line)),
        (method, _) if method.ends_with(')') => (method, fields.next().map(str::parse).transpose().ok()?),
        _ => return None,
    };
    let (package, classes) = class.split_once('$').filter(|_| method != class).unwrap_or(("", class));
    let outer = classes.split('$').next()?;
    let file = format!("{package}.{outer}").trim_start_matches('.').replace('.', "/") + ".java";
    Some((Element { file: Some(file.into()), line, ..Element::named(rejoined(method)) }, fields.collect()))
}

/// A spreadsheet takes a method's parameters for cells, and saves them with its own separator and quotes.
fn rejoined(method: &str) -> String {
    let Some((name, parameters)) = method.split_once('(') else { return method.into() };
    format!("{name}({}", parameters.split(is_padding).filter(|part| !part.is_empty()).join(","))
}

pub fn is_tests(text: Text<'_>) -> bool {
    text.first_lines(1)
        .any(|it| it.replace(is_padding, "").eq_ignore_ascii_case("nameoutcomeruntimestacktrace"))
}

pub fn read_tests(text: Text<'_>) -> Result<Results, ReadError> {
    let mut results = Results::default();
    let separator = text.head().chars().find(|it| matches!(it, ',' | ';' | '\t')).unwrap_or(',');
    for (number, line) in rows(text).skip(1) {
        let test =
            test(line, separator).ok_or_else(|| on_line(number, "has no PASS or FAIL after the name"))?;
        let method = test.name.rsplit('#').next().unwrap_or_default().to_owned();
        results.push(test, &method)?;
    }
    Ok(results)
}

fn test(line: &str, separator: char) -> Option<Test> {
    line.match_indices(separator).find_map(|(at, _)| {
        let mut fields = line[at + 1..].splitn(3, separator).map(|field| field.trim_matches(is_padding));
        let outcome = match &*fields.next().filter(|word| word.len() <= 5)?.to_ascii_uppercase() {
            "PASS" => Outcome::Passed,
            "FAIL" | "ERROR" => Outcome::Failed,
            _ => return None,
        };
        // A name may hold the words too, but no time follows them there.
        let is_time = |runtime: &str| runtime.is_empty() || runtime.parse::<f64>().is_ok();
        fields.next().is_none_or(is_time).then_some(())?;
        let error = error_in(&fields.next().unwrap_or_default().replace(" at ", "\n    at "));
        Some(Test { error, ..Test::new(line[..at].trim_matches(is_padding), outcome) })
    })
}
