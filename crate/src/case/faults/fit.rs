//! Whether a diff is of the code that ran, and which of its sides that code is.

use std::cmp::Ordering;

use super::locate::{EditPosition, SourceFile};
use crate::source::comments::CommentRemover;
use crate::source::diff::{DiffLine, FileDiff};

/// The side of a diff that a run's code is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DiffSide {
    /// The diff is yet to be applied, as a fix is.
    Old,
    /// The diff has been applied, as the change that broke the tests has.
    New,
}

/// How the lines that one side of a diff shows compare with what the run knows of them.
#[derive(Default)]
pub struct Fit {
    agreeing: usize,
    contradicting: usize,
}

impl Fit {
    pub fn of(files: &[(&FileDiff, &SourceFile<'_>)], side: DiffSide) -> Self {
        let mut fit = Self::default();
        for (diff, file) in files {
            let source: Option<Vec<&str>> = file.text.map(|text| text.lines().collect());
            for hunk in &diff.hunks {
                let mut remover = CommentRemover::default();
                let number = |line: &DiffLine| if side == DiffSide::Old { line.old } else { line.new };
                for (number, text) in hunk.lines.iter().filter_map(|line| Some((number(line)?, &*line.text)))
                {
                    match &source {
                        Some(lines) => {
                            fit.note(lines.get(number as usize - 1).map(|it| it.trim()) == Some(text.trim()))
                        }
                        None => fit.compare_places(file, number, text, &remover.code_of(text)),
                    }
                }
            }
        }
        fit
    }

    /// A few lines may differ, as when the code was edited a little after the diff was made.
    pub fn is_contradicted(&self) -> bool {
        self.contradicting > self.agreeing
    }

    /// The side that fits better, unless both fit equally.
    pub fn better_side(old: &Self, new: &Self) -> Option<DiffSide> {
        match old.contradicting.cmp(&new.contradicting) {
            Ordering::Less if !old.is_contradicted() => Some(DiffSide::Old),
            Ordering::Greater if new.contradicting == 0 && new.agreeing > 0 => Some(DiffSide::New),
            _ => None,
        }
    }

    /// Without the source, all that is known of a line is what starts and ends on it.
    fn compare_places(&mut self, file: &SourceFile<'_>, number: u32, text: &str, code: &str) {
        let starting = file.functions_starting_on(number).filter(|(_, it)| it.column.is_some()).count();
        for _ in 0..starting {
            self.note(code.contains('(') || code.contains("=>") || code.contains("function"));
        }
        for (_, function) in file.functions_around(EditPosition::Line(number)) {
            if function.column.is_some() && function.line != Some(number) && function.end_line == Some(number)
            {
                self.note(
                    function.end_column.unwrap_or(0) <= text.len() as i32 + 1 && !code.trim().is_empty(),
                );
            }
        }
        // V8's coverage makes a statement of each line, from column 0.
        for column in file.statements_starting_on(number).filter_map(|(_, it)| it.column).filter(|&at| at > 0)
        {
            self.note(text.encode_utf16().nth(column as usize).is_some_and(|unit| unit > u16::from(b' ')));
        }
        // It also omits functions, so only a run without statements is taken to list them all.
        let is_declaration =
            code.trim_end().ends_with('{') && !code.contains(['"', '\'', '`']) && code.contains("function");
        if is_declaration && starting == 0 && !file.has_statements() && file.has_ends {
            self.note(!code.split(|it: char| !it.is_alphanumeric()).any(|word| word == "function"));
        }
    }

    fn note(&mut self, agrees: bool) {
        *(if agrees { &mut self.agreeing } else { &mut self.contradicting }) += 1;
    }
}
