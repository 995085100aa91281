//! Turns the model's candidates into suspects: one for a line, with its code and reasons.

use indexmap::IndexMap;
use itertools::Itertools;

use super::answer::{Confidence, Mark, Repair, SuspectLine};
use super::values;
use crate::case::{ChangedLines, Span, Trial};
use crate::evidence::{Candidate, CandidateKind, CauseKind, Facts, Model, Reason, Rival};
use crate::run::Element;
use crate::run::LayerKind::Functions;
use crate::wording::counted;

/// Probabilities are rounded down to this step, so that their sum stays at most 1. What is left with 0 is no suspect.
const STEPS: f64 = 1e4;
const MOST_REASONS: usize = 3;
const MOST_REPLACED: usize = 5;

/// The candidates that start on one line, and the other cause that points there.
#[derive(Default)]
pub struct Line<'a> {
    pub probability: f64,
    /// Likeliest first.
    pub candidates: Vec<usize>,
    /// That cause's place, and the reason.
    pointed: Option<(&'a Rival, &'a Span, &'a str)>,
}

pub fn rounded(probability: f64) -> f64 {
    (probability * STEPS).floor() / STEPS
}

/// Best first; what ties is in the order of the source.
pub fn by_line<'a>(model: &'a Model<'_>) -> Vec<Line<'a>> {
    let (candidates, probabilities) = (model.facts.candidates(), &model.probabilities);
    let mut lines: IndexMap<_, Line<'_>> = IndexMap::new();
    for index in (0..candidates.len()).sorted_by(|&a, &b| probabilities[b].total_cmp(&probabilities[a])) {
        let Candidate { path, start, .. } = candidates[index];
        let line = lines.entry((path, start.map(|(line, _)| line).ok_or(index))).or_default();
        line.probability += probabilities[index];
        line.candidates.push(index);
    }
    for (rival, chance) in &model.rivals {
        let Some((span, reason)) = &rival.suspect else { continue };
        let line = lines.entry((&span.file, Ok(span.line))).or_default();
        line.probability += chance * (1.0 - rival.share_of_lines);
        line.pointed.get_or_insert((rival, span, reason));
    }
    let suspected = lines.into_iter().filter(|(_, line)| rounded(line.probability) > 0.0);
    suspected
        .sorted_by(|a, b| b.1.probability.total_cmp(&a.1.probability).then(a.0.cmp(&b.0)))
        .map(|(_, line)| line)
        .collect()
}

pub fn describe(model: &Model<'_>, line: &Line<'_>) -> SuspectLine {
    let facts = model.facts;
    let candidates = line.candidates.iter().map(|&index| &facts.candidates()[index]).collect_vec();
    let (best, pointed) = (candidates.first(), line.pointed.map(|(_, span, _)| span));
    let path = best.map(|it| it.path).or(pointed.map(|span| &*span.file)).unwrap_or_default();
    let start = best.map_or(pointed.map(|span| facts.start_of(path, span.line)), |it| it.start);
    let first = start.map(|(line, _)| line);
    let last = first.map(|first| candidates.iter().map(|it| it.last_line).fold(first, u32::max));
    let code = first.zip(last).map(|(first, last)| facts.text(path, first, last)).unwrap_or_default();
    let hunk = match best {
        Some(best) => facts.hunk_at(best),
        None => first.and_then(|line| facts.changed_file(path)?.hunk_within(line..=line)),
    };
    let (function, probability) = (best.and_then(|it| it.function), rounded(line.probability));
    let reasons = reasons(model, line);
    SuspectLine {
        file: Some(path.to_owned()).filter(|path| !path.is_empty()),
        line: first,
        end_line: last,
        column: start.map(|(_, column)| column),
        function: match (function, best.map(|it| it.kind)) {
            (Some(id), _) => facts.code.element(Functions, id).name.clone(),
            (None, None | Some(CandidateKind::Unrecorded | CandidateKind::Markup)) => String::new(),
            (None, _) => Element::TOP_LEVEL.into(),
        },
        function_id: function.or_else(|| facts.analysis.module_of(path)),
        statement_id: best.and_then(|it| it.statement),
        probability,
        confidence: Confidence::of(probability),
        code: code.join("\n"),
        code_before: first.and_then(|first| {
            facts.text(path, first.checked_sub(1)?, first - 1).first().map(|&line| line.into())
        }),
        changed: hunk.is_some(),
        replaced: hunk.zip(first.zip(last)).and_then(|(hunk, (first, last))| replaced(hunk, first, last)),
        mark: reasons.iter().find_map(|reason| mark_in(&code, first?, reason.mark.as_ref()?)),
        repair: repair(facts, &line.candidates),
        reasons,
    }
}

/// What stood in the place of some lines. Only a hunk of as many lines as before can be cut to them.
fn replaced(hunk: &ChangedLines, first: u32, last: u32) -> Option<String> {
    let lines = (hunk.line..=u32::MAX).zip(&hunk.removed);
    let is_line_for_line = hunk.added as usize == hunk.removed.len();
    let own = lines.filter(|(line, _)| !is_line_for_line || (first..=last).contains(line));
    let own = own.map(|(_, text)| text).take(MOST_REPLACED + 1).collect_vec();
    let is_few = own.len() <= MOST_REPLACED && (is_line_for_line || hunk.added as usize <= MOST_REPLACED);
    (is_few && own.iter().any(|text| !text.trim().is_empty())).then(|| own.iter().join("\n"))
}

/// The strongest few, and then the values that its function worked with.
fn reasons(model: &Model<'_>, line: &Line<'_>) -> Vec<Reason> {
    let of_cause = line.pointed.map(|(rival, span, text)| {
        let is_own_start = model.facts.start_of(&span.file, span.line) == span.start();
        let kind = if rival.kind == CauseKind::Syntax { "syntax" } else { "test" };
        Reason { mark: Some(span.clone()).filter(|_| !is_own_start), ..Reason::new(kind, text.into()) }
    });
    let Some(&best) = line.candidates.first() else { return of_cause.into_iter().collect() };
    let candidate = &model.facts.candidates()[best];
    let subject = if candidate.kind == CandidateKind::Function { "this function" } else { "this line" };
    // The cause's own reason already says that the error is thrown here.
    let is_new = |reason: &Reason| line.pointed.is_none() || reason.kind != "trace";
    let all = of_cause.into_iter().chain(model.reasons(best, subject).into_iter().filter(is_new));
    let values = candidate.function.and_then(|function| values::quoted(model.facts, function));
    let strongest = all.unique_by(|reason| reason.text.clone()).take(MOST_REASONS);
    let unusual = candidate.statement.and_then(|statement| values::unusual(model.facts, statement));
    strongest.chain(unusual).chain(values).collect()
}

/// The part of a span that lies on its first line, if that is among the lines shown.
fn mark_in(code: &[&str], first: u32, span: &Span) -> Option<Mark> {
    let length = code.get(span.line.checked_sub(first)? as usize)?.trim_end().encode_utf16().count() as u32;
    let column = u32::try_from(span.column).ok().filter(|&column| column < length)?;
    let end = u32::try_from(span.end_column).ok().filter(|_| span.end_line == span.line).unwrap_or(length);
    Some(Mark { line: span.line, column, end_column: end.clamp(column + 1, length) })
}

fn repair<'a>(facts: &'a Facts<'a>, candidates: &[usize]) -> Option<Repair> {
    let passes = |trial: &&Trial| {
        trial.patch.as_ref().is_some_and(|patch| !patch.is_empty())
            && trial.broken == 0
            && facts.count_among(&trial.passing) == facts.failing.len()
    };
    let here = facts
        .trials()
        .filter(passes)
        .filter(|trial| facts.altered_by(trial).iter().any(|index| candidates.contains(index)));
    // What the code was before is a better guess than an invented edit.
    let trial = here.min_by_key(|trial| (!trial.minimal, trial.is_undo(), trial.unchecked))?;
    let failing = if facts.failing.len() == 1 { "the failing test" } else { "the failing tests" };
    Some(Repair {
        diff: trial.patch.clone()?,
        fixes: facts.failing.len(),
        checked: trial.checked,
        unchecked: trial.unchecked,
        passes_suite: trial.passes_suite,
        claim: match (trial.passes_suite, trial.checked) {
            (true, _) => "passes the tests".into(),
            (false, 0) => format!("mends {failing}, and no other was checked"),
            (false, checked) => {
                format!("mends {failing}, and keeps {} passing", counted(checked as usize, "other"))
            }
        },
    })
}
