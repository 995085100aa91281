//! An answer for a terminal. An everyday one fits a screen.

use itertools::Itertools;

use super::phrases::{self, TESTS_SHOWN};
use crate::diagnosis::{Answer, Confidence, Diagnosis, FailingTest, Mark, SuspectLine};
use crate::report::text::terminal;
use crate::wording::{clipped, counted};

const DIAGNOSES_SHOWN: usize = 5;
const WIDEST_CODE: usize = 120;
const LONGEST_REPAIR: usize = 12;
/// Where the second column starts, if the first leaves room.
const SECOND_COLUMN: usize = 46;

#[derive(Clone, Copy)]
enum Style {
    Plain = 0,
    Bold = 1,
    Dim = 2,
    Red = 31,
    Green = 32,
    Yellow = 33,
}

struct Writer {
    text: String,
    colour: bool,
}

pub fn write(answer: &Answer, colour: bool) -> String {
    let mut out = Writer { text: String::new(), colour };
    out.line(&[(Style::Bold, &phrases::headline(answer))]);
    for (number, diagnosis) in (1..).zip(&answer.diagnoses).take(DIAGNOSES_SHOWN) {
        if answer.diagnoses.len() > 1 {
            out.paragraph(Style::Bold, &format!("Reason {number} of {}", answer.diagnoses.len()));
        }
        out.diagnosis(diagnosis);
    }
    if let Some(more @ 1..) = answer.diagnoses.len().checked_sub(DIAGNOSES_SHOWN) {
        out.paragraph(
            Style::Plain,
            &format!("And {}: --format json lists all.", counted(more, "more reason")),
        );
    }
    answer.notes.iter().for_each(|note| out.paragraph(Style::Plain, note));
    phrases::footnote(answer).iter().for_each(|footnote| out.paragraph(Style::Dim, footnote));
    out.text
}

impl Writer {
    /// All text passes through here, so none can hold an escape sequence of its own.
    fn line(&mut self, parts: &[(Style, &str)]) {
        for &(style, text) in parts {
            self.text += &match style as u8 {
                code @ 1.. if self.colour => format!("\x1b[{code}m{}\x1b[0m", terminal(text)),
                _ => terminal(text).into_owned(),
            };
        }
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
    }

    fn paragraph(&mut self, style: Style, text: &str) {
        self.line(&[]);
        self.line(&[(style, text)]);
    }

    fn diagnosis(&mut self, diagnosis: &Diagnosis) {
        self.line(&[]);
        diagnosis.tests.iter().take(TESTS_SHOWN).for_each(|test| self.test(test));
        if let Some(more @ 1..) = diagnosis.tests.len().checked_sub(TESTS_SHOWN) {
            self.line(&[(Style::Dim, &format!("  and {}", counted(more, "more test")))]);
        }
        if let Some((first, others)) = diagnosis.suspects.split_first() {
            self.suspect(first);
            self.others(others);
        }
        if !diagnosis.doubts.is_empty() {
            self.line(&[]);
        }
        diagnosis.doubts.iter().for_each(|doubt| self.line(&[(Style::Yellow, doubt)]));
    }

    fn test(&mut self, test: &FailingTest) {
        let location = phrases::test_location(test).unwrap_or_default();
        self.line(&[
            (Style::Red, "  x "),
            (Style::Plain, &padded(&test.name, SECOND_COLUMN - 4)),
            (Style::Dim, &location),
        ]);
        phrases::error_lines(test)
            .iter()
            .for_each(|line| self.line(&[(Style::Plain, "    "), (Style::Plain, line)]));
        test.note.iter().for_each(|note| self.line(&[(Style::Plain, "    "), (Style::Yellow, note)]));
    }

    fn suspect(&mut self, suspect: &SuspectLine) {
        let heading = padded(&(phrases::location(suspect) + &phrases::within(suspect)), SECOND_COLUMN);
        let sure = matches!(suspect.confidence, Confidence::VeryLikely | Confidence::Likely);
        self.line(&[]);
        self.line(&[
            (Style::Bold, &heading),
            (if sure { Style::Green } else { Style::Yellow }, &phrases::confidence(suspect)),
        ]);
        if let Some(first) = suspect.line.filter(|_| !suspect.code.is_empty()) {
            self.line(&[]);
            self.code(suspect, first);
        }
        suspect
            .reasons
            .iter()
            .for_each(|reason| self.line(&[(Style::Plain, "  "), (Style::Plain, &reason.text)]));
        let Some(repair) = &suspect.repair else { return };
        let hunks = repair.diff.lines().skip_while(|line| !line.starts_with("@@"));
        let edited = hunks.filter(|line| line.starts_with(['+', '-'])).collect_vec();
        if edited.len() <= LONGEST_REPAIR {
            self.paragraph(Style::Plain, &format!("  {}", phrases::repair_caption(repair)));
            for line in edited {
                let style = if line.starts_with('+') { Style::Green } else { Style::Red };
                self.line(&[(Style::Plain, "    "), (style, &clipped(&untabbed(line), WIDEST_CODE))]);
            }
        }
    }

    fn code(&mut self, suspect: &SuspectLine, first: u32) {
        let width = suspect.end_line.unwrap_or(first).to_string().len() + 4;
        if let Some(before) = suspect.code_before.as_deref().filter(|line| !line.trim().is_empty()) {
            self.line(&[(
                Style::Dim,
                &format!("{:>width$} | {}", first - 1, clipped(&untabbed(before), WIDEST_CODE)),
            )]);
        }
        for (number, line) in (first..=u32::MAX).zip(suspect.code.lines()) {
            let (shown, underline) = underlined(line, suspect.mark.filter(|mark| mark.line == number));
            self.line(&[(Style::Dim, &format!("{number:>width$} | ")), (Style::Plain, &shown)]);
            underline
                .iter()
                .for_each(|it| self.line(&[(Style::Dim, &format!("{:width$} | ", "")), (Style::Red, it)]));
        }
    }

    fn others(&mut self, others: &[SuspectLine]) {
        let places = others
            .iter()
            .map(|it| format!("{} ({})", phrases::location(it), phrases::percent(it.probability)))
            .collect_vec();
        let Some(width) = places.iter().map(|place| place.chars().count()).max() else { return };
        self.paragraph(Style::Plain, "Also possible:");
        for (place, suspect) in places.iter().zip(others) {
            let what = suspect.code.lines().next().map_or_else(|| phrases::within(suspect), untabbed);
            self.line(&[
                (Style::Plain, &format!("  {}", padded(place, width + 2))),
                (Style::Dim, &clipped(what.trim(), WIDEST_CODE / 2)),
            ]);
        }
    }
}

fn padded(text: &str, width: usize) -> String {
    format!("{text:0$}  ", width - 2)
}

fn untabbed(line: &str) -> String {
    line.replace('\t', "  ")
}

/// A line cut to the screen's width around its mark, and the carets for under it.
fn underlined(line: &str, mark: Option<Mark>) -> (String, Option<String>) {
    let units = line.encode_utf16().collect_vec();
    let shown = |units: &[u16]| terminal(&untabbed(&String::from_utf16_lossy(units))).into_owned();
    let Some(mark) = mark else { return (clipped(&shown(&units), WIDEST_CODE), None) };
    let (column, end) = (mark.column as usize, mark.end_column as usize);
    let from = if column > WIDEST_CODE - 20 { column - 40 } else { 0 };
    let before = if from > 0 { "…" } else { "" }.to_owned() + &shown(&units[from..column]);
    let [indent, length] = [before.chars().count(), shown(&units[column..end]).chars().count()];
    let carets = " ".repeat(indent) + &"^".repeat(length.min(WIDEST_CODE.saturating_sub(indent)).max(1));
    (clipped(&(before + &shown(&units[column..])), WIDEST_CODE), Some(carets))
}
