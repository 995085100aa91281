//! An answer for a terminal. An everyday one fits a screen.

use itertools::Itertools;

use super::excerpt::{edited_lines, shared_indent, underlined};
use super::phrases::{self, TESTS_SHOWN};
use super::screen::Style::{Bold, Dim, Green, Plain, Red, Yellow};
use super::screen::{Part, Screen};
use super::{AnswerStyle, errors};
use crate::diagnosis::{Answer, Cause, Confidence, Diagnosis, Place, Repair, SuspectLine};
use crate::evidence::CauseKind;
use crate::source::paths::ends_with;
use crate::wording::{clipped, counted};

/// Further causes get two lines each, up to the second limit.
const CAUSES_IN_FULL: usize = 3;
const CAUSES_SHOWN: usize = 10;
const LONGEST_REPAIR: usize = 8;
const NO_LEAD: Part<'_> = (Plain, "");
const INDENT: Part<'_> = (Plain, "  ");
const UNDER_TEST: Part<'_> = (Plain, "    ");

pub fn write(answer: &Answer, style: &AnswerStyle) -> String {
    let out = &mut Screen::new(style.colour, style.width);
    out.prose(NO_LEAD, (Bold, &phrases::headline(answer)));
    let (causes, mut doubts_said) = (answer.diagnoses.len(), Vec::new());
    for (number, diagnosis) in (1..).zip(&answer.diagnoses).take(CAUSES_IN_FULL) {
        if causes > 1 {
            paragraph(out, [(Bold, &*format!("Reason {number} of {causes}"))]);
        }
        in_full(out, diagnosis);
        let doubts = diagnosis.doubts.iter().filter(|&doubt| !doubts_said.contains(&doubt)).collect_vec();
        paragraph(out, doubts.iter().map(|doubt| (Yellow, doubt.as_str())));
        doubts_said.extend(doubts);
    }
    if causes > CAUSES_IN_FULL {
        paragraph(out, [(Bold, "The other reasons"), (Dim, "--failing TITLE gives one in full.")]);
        out.gap();
        answer.diagnoses.iter().take(CAUSES_SHOWN).skip(CAUSES_IN_FULL).for_each(|it| in_brief(out, it));
        if let Some(more) = phrases::more(causes, CAUSES_SHOWN, "reason") {
            out.prose(NO_LEAD, (Dim, &format!("{more}, which --format json lists")));
        }
    }
    paragraph(out, answer.notes.iter().map(|note| (Plain, note.as_str())));
    paragraph(out, phrases::footnote(answer).as_deref().map(|footnote| (Dim, footnote)));
    std::mem::take(&mut out.text)
}

fn paragraph<'a>(out: &mut Screen, sentences: impl IntoIterator<Item = Part<'a>>) {
    for (index, sentence) in sentences.into_iter().enumerate() {
        if index == 0 {
            out.gap();
        }
        out.prose(NO_LEAD, sentence);
    }
}

fn in_full(out: &mut Screen, diagnosis: &Diagnosis) {
    let cause = &diagnosis.cause;
    out.prose(NO_LEAD, (Bold, &cause.text));
    out.gap();
    tests(out, diagnosis);
    match diagnosis.leading_suspect() {
        Some(first) => suspect(out, first),
        None => places(out, cause),
    }
    if let Some(advice) = &cause.advice {
        out.gap();
        out.prose(INDENT, (Plain, advice));
    }
    if let Some(ways) = phrases::ways_out(diagnosis) {
        out.gap();
        out.prose(INDENT, (Plain, ways.lead));
        ways.places.iter().for_each(|place| out.line(&[UNDER_TEST, (Plain, place)]));
        ways.commands.iter().for_each(|command| out.line(&[UNDER_TEST, (Bold, command)]));
    }
    others(out, phrases::further_suspects(diagnosis));
    paragraph(out, phrases::other_causes(diagnosis).collect_vec().iter().map(|it| (Plain, it.as_str())));
}

fn suspect(out: &mut Screen, suspect: &SuspectLine) {
    out.gap();
    suspect_heading(out, suspect);
    code(out, suspect);
    suspect.reasons.iter().for_each(|reason| out.prose(INDENT, (Plain, &reason.text)));
    match (&suspect.repair, &suspect.replaced) {
        (Some(it), _) => repair(out, it, suspect),
        (None, Some(lines)) => {
            out.gap();
            out.prose(INDENT, (Plain, "Before the change:"));
            let indent = shared_indent(lines.lines());
            for line in lines.lines() {
                let (shown, _) = underlined(line, indent, None, out.room(UNDER_TEST.1.len()));
                out.line(&[UNDER_TEST, (Dim, &shown)]);
            }
        }
        (None, None) => {}
    }
}

/// The places of a cause that is no line of code.
fn places(out: &mut Screen, cause: &Cause) {
    for (index, Place { file, line, code }) in cause.places.iter().enumerate() {
        out.gap();
        match index {
            0 => cause_heading(out, cause),
            _ => out.line(&[(Plain, &format!("{file}:{line}"))]),
        }
        let (number, code) = (format!("    {line} | "), code.trim());
        if !code.is_empty() {
            let (shown, _) = underlined(code, 0, None, out.room(number.len()));
            out.line(&[(Dim, &number), (Plain, &shown)]);
        }
    }
}

fn in_brief(out: &mut Screen, diagnosis: &Diagnosis) {
    match diagnosis.leading_suspect() {
        Some(suspect) => suspect_heading(out, suspect),
        None => out.line(&[(Bold, &clipped(&diagnosis.cause.text, out.room(0)))]),
    }
    let more = phrases::more(diagnosis.tests.len(), 1, "test").unwrap_or_default();
    let title = diagnosis.tests.first().map(phrases::title).unwrap_or_default();
    let title = clipped(&title, out.room(more.len() + 5));
    out.line(&[(Red, "  x "), (Plain, &title), (Plain, " "), (Dim, &more)]);
}

/// The first error in full. The others get a line, if it says something new.
fn tests(out: &mut Screen, Diagnosis { tests, cause, .. }: &Diagnosis) {
    let is_note_said = tests.len() == 1 && matches!(cause.kind, CauseKind::Order | CauseKind::Flaky);
    let mut errors_said = Vec::new();
    for test in tests.iter().take(TESTS_SHOWN) {
        let (title, location) = (
            phrases::title(test),
            phrases::test_location(test).filter(|it| *it != test.name).unwrap_or_default(),
        );
        if !out.columns((Red, "  x "), (Plain, &title), (Dim, &location)) {
            out.prose((Red, "  x "), (Plain, &title));
            test.file.iter().for_each(|_| out.line(&[UNDER_TEST, (Dim, &location)]));
        }
        let brief = errors::in_brief(test);
        if errors_said.is_empty() {
            errors::in_full(test).iter().for_each(|line| out.prose(UNDER_TEST, (Plain, line)));
        } else if !brief.is_empty() && !errors_said.contains(&brief) {
            out.prose(UNDER_TEST, (Plain, &brief));
        }
        errors_said.push(brief);
        test.note.iter().filter(|_| !is_note_said).for_each(|note| out.prose(UNDER_TEST, (Yellow, note)));
    }
    phrases::more(tests.len(), TESTS_SHOWN, "test").iter().for_each(|more| out.line(&[INDENT, (Dim, more)]));
}

fn suspect_heading(out: &mut Screen, suspect: &SuspectLine) {
    let place = phrases::location(suspect) + &phrases::within(suspect);
    heading(out, &place, suspect.confidence, &phrases::confidence(suspect));
}

fn cause_heading(out: &mut Screen, cause: &Cause) {
    if let Some(Place { file, line, .. }) = cause.places.first() {
        heading(out, &format!("{file}:{line}:1"), cause.confidence, &phrases::chance(cause));
    }
}

/// Always one line, since editors' problem matchers read it.
fn heading(out: &mut Screen, place: &str, confidence: Confidence, words: &str) {
    let words = (if confidence.is_likely() { Green } else { Yellow }, words);
    if !out.columns(NO_LEAD, (Bold, place), words) {
        out.line(&[(Bold, place), INDENT, words]);
    }
}

fn code(out: &mut Screen, suspect: &SuspectLine) {
    let Some(first) = suspect.line.filter(|_| !suspect.code.is_empty()) else { return };
    let before = suspect.code_before.as_deref().filter(|line| !line.trim().is_empty());
    let before = before.map(|line| (first.saturating_sub(1), line));
    let lines = before.into_iter().chain((first..=u32::MAX).zip(suspect.code.lines())).collect_vec();
    let (indent, digits) = (shared_indent(lines.iter().map(|line| line.1)), gutter(suspect));
    out.gap();
    for (number, line) in lines {
        let mark = suspect.mark.filter(|mark| mark.line == number);
        let (shown, carets) = underlined(line, indent, mark, out.room(digits + 3));
        out.line(&[
            (Dim, &format!("{number:>digits$} | ")),
            (if number < first { Dim } else { Plain }, &shown),
        ]);
        carets.iter().for_each(|it| out.line(&[(Dim, &format!("{:digits$} | ", "")), (Red, it)]));
    }
    if !suspect.reasons.is_empty() {
        out.gap();
    }
}

fn gutter(suspect: &SuspectLine) -> usize {
    suspect.end_line.or(suspect.line).unwrap_or(0).to_string().len() + 4
}

fn repair(out: &mut Screen, repair: &Repair, suspect: &SuspectLine) {
    let edited = edited_lines(&repair.diff);
    out.gap();
    if edited.len() > LONGEST_REPAIR {
        let size = counted(edited.len(), "line");
        return out
            .prose(INDENT, (Plain, &format!("A patch of {size} {}: see --format json.", repair.claim)));
    }
    out.prose(INDENT, (Plain, &phrases::repair_caption(repair)));
    let (indent, digits) = (shared_indent(edited.iter().map(|line| line.text)), gutter(suspect));
    let own = suspect.file.as_deref().unwrap_or_default();
    let is_elsewhere = edited.iter().any(|line| !ends_with(line.file, own) && !ends_with(own, line.file));
    for (file, lines) in &edited.iter().chunk_by(|line| line.file) {
        if is_elsewhere {
            out.line(&[UNDER_TEST, (Dim, file)]);
        }
        for line in lines {
            let (style, sign) = if line.is_added { (Green, "+ ") } else { (Red, "- ") };
            let (shown, _) = underlined(line.text, indent, None, out.room(digits + 3));
            let number = line.number.map(|number| number.to_string()).unwrap_or_default();
            out.line(&[(Dim, &format!("{number:>digits$} ")), (style, sign), (style, &shown)]);
        }
    }
}

fn others(out: &mut Screen, others: &[SuspectLine]) {
    let places = others.iter().map(phrases::location_and_chance).collect_vec();
    let Some(width) = places.iter().map(|place| place.chars().count()).max() else { return };
    paragraph(out, [(Plain, "Also possible:")]);
    for (place, suspect) in places.iter().zip(others) {
        let marked =
            suspect.mark.zip(suspect.line).map_or(0, |(mark, first)| mark.line.saturating_sub(first));
        let what = suspect.code.lines().nth(marked as usize).map_or(phrases::within(suspect), String::from);
        let (shown, _) = underlined(what.trim(), 0, None, out.room(width + 4));
        out.line(&[INDENT, (Plain, &format!("{place:width$}  ")), (Dim, &shown)]);
    }
}
