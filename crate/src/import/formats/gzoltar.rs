//! GZoltar's `matrix.txt`, `spectra.csv` and `tests.csv`. Nothing in them is quoted, and names hold commas.

use serde::{Deserialize, Serialize};

use super::{Format, Text, on_line};
use crate::case::Case;
use crate::import::error::ReadError;
use crate::import::partial::Piece;
use crate::import::results::{Results, error_in};
use crate::limits::Limit;
use crate::run::LayerKind::Functions;
use crate::run::{Element, ElementId, Outcome, RowWriter, Run, Test};

pub const MATRIX: Format = Format { name: "GZoltar's matrix", detect: is_matrix, read: matrix };
pub const SPECTRA: Format = Format { name: "GZoltar's spectra", detect: is_spectra, read: spectra };
pub const TESTS: Format = Format {
    name: "GZoltar's tests",
    detect: |text| {
        text.first_lines(1)
            .any(|line| line.replace(is_padding, "").eq_ignore_ascii_case("nameoutcomeruntimestacktrace"))
    },
    read: tests,
};

/// What the matrix or the spectra hold. The tests are ordinary results.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Matrix(Box<Matrix>),
    /// Elements and known faults, with no counts.
    Spectra(Box<Case>),
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Matrix {
    /// Numbered tests with their outcomes and counts, but no elements.
    pub run: Run,
    pub columns: usize,
}

fn is_matrix(text: Text<'_>) -> bool {
    let is_row = |line: &str| {
        let counts = line.strip_suffix(['+', '-']);
        // A row may be longer than the part of the file that is looked at.
        let counts =
            counts.or((line.len() >= super::text::BYTES_SNIFFED - 1).then_some(line)).unwrap_or_default();
        counts.contains([' ', '\t'])
            && counts.starts_with(|first: char| first.is_ascii_digit())
            && counts.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b' ' | b'\t'))
    };
    text.first_lines(1).any(is_row)
}

fn matrix(text: Text<'_>) -> Result<Piece, ReadError> {
    text.check_counts(b' ', || 0)?;
    let (mut matrix, mut row, mut cells) = (Matrix::default(), RowWriter::default(), 0);
    for (number, line) in text.filled_lines() {
        let counts =
            line.strip_suffix(['+', '-']).ok_or_else(|| on_line(number, "does not end with + or -"))?;
        let mut columns = 0;
        for count in counts.split_ascii_whitespace() {
            row.push(
                columns as ElementId,
                count.parse().map_err(|_| on_line(number, "has something other than counts"))?,
            );
            columns += 1;
            Limit::Elements.check(columns as u64)?;
        }
        let (tests, row) = (matrix.run.tests.len() + 1, row.finish()?);
        if tests > 1 && columns != matrix.columns {
            return Err(on_line(
                number,
                &format!("has {columns} counts, and the first has {}", matrix.columns),
            ));
        }
        cells += row.len() as u64;
        Limit::Tests.check(tests as u64).and(Limit::Counts.check(cells))?;
        let outcome = if line.ends_with('+') { Outcome::Passed } else { Outcome::Failed };
        matrix.run.push_test(Test::new(format!("test {tests}"), outcome), row);
        matrix.columns = columns;
    }
    Ok(Piece::GZoltar(Part::Matrix(Box::new(matrix))))
}

/// What a spreadsheet puts around cells.
fn is_padding(character: char) -> bool {
    matches!(character, ',' | ';' | '\t' | '"' | ' ')
}

fn is_spectra_header(line: &str) -> bool {
    line.trim_matches(is_padding).eq_ignore_ascii_case("name")
}

/// Versions before 1.7 write no header.
fn is_spectra(text: Text<'_>) -> bool {
    let lines: Vec<_> = text.first_lines(2).collect();
    let is_located =
        |line: &str| !line.contains(' ') && element(line).is_some_and(|(found, _)| found.line.is_some());
    match lines[..] {
        [header, first] if is_spectra_header(header) => element(first).is_some(),
        _ => !lines.is_empty() && lines.into_iter().all(is_located),
    }
}

fn spectra(text: Text<'_>) -> Result<Piece, ReadError> {
    let mut case = Case::default();
    let layer = &mut case.run.layers[Functions];
    for (number, line) in
        text.lines().filter(|(_, line)| line.contains(|c| !is_padding(c)) && !is_spectra_header(line))
    {
        let (element, is_faulty) =
            element(line).ok_or_else(|| on_line(number, "is not of the form package$Class#method():line"))?;
        if element.line.is_none() && layer.elements.last().is_some_and(|last| last.line.is_some()) {
            return Err(on_line(number, "has no line number, unlike those before it"));
        }
        case.faults.functions.extend(is_faulty.then_some(layer.elements.len() as ElementId));
        layer.elements.push(element);
        Limit::Elements.check(layer.elements.len() as u64)?;
    }
    Ok(Piece::GZoltar(Part::Spectra(Box::new(case))))
}

/// `package$Class$Inner#method(int,int):line`, or the old `package.Class#line`. FLITSR adds `:0` to a fault.
fn element(text: &str) -> Option<(Element, bool)> {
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
    Some((Element { file: Some(file.into()), line, ..Element::named(method) }, fields.next().is_some()))
}

fn tests(text: Text<'_>) -> Result<Piece, ReadError> {
    let mut results = Results::default();
    let separator = text.head().chars().find(|c| matches!(c, ',' | ';' | '\t')).unwrap_or(',');
    for (number, line) in text.filled_lines().skip(1).filter(|(_, line)| line.contains(|c| !is_padding(c))) {
        let test = test(line, separator)
            .ok_or_else(|| on_line(number, "has no PASS or FAIL after the test's name"))?;
        let method = test.name.rsplit('#').next().unwrap_or_default().to_owned();
        results.push(test, &method)?;
    }
    Ok(Piece::Results(results))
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
        fields
            .next()
            .is_none_or(|runtime| runtime.is_empty() || runtime.parse::<f64>().is_ok())
            .then_some(())?;
        let error = error_in(&fields.next().unwrap_or_default().replace(" at ", "\n    at "));
        Some(Test { error, ..Test::new(line[..at].trim_matches(is_padding), outcome) })
    })
}
