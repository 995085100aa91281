//! `matrix.txt`: one test a row, such as `1 0 1 +`, where `+` is a pass and `-` a failure.

use super::Part;
use crate::import::error::{ReadError, on_line};
use crate::import::results::numbered;
use crate::import::text::{BYTES_SNIFFED, Text};
use crate::limits::Limit;
use crate::run::{Outcome, RowWriter, Run, Test};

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
