//! Turns the model's candidates into suspects: one for a line, with its code and reasons.

use indexmap::IndexMap;
use itertools::Itertools;

use super::answer::{Confidence, Mark, Repair, SuspectLine};
use super::values;
use crate::case::{Span, Trial};
use crate::evidence::{Candidate, CandidateKind, Facts, Model, Reason};
use crate::run::Element;
use crate::run::LayerKind::Functions;
use crate::wording::capitalised;

/// Probabilities are rounded down to this step, so that their sum stays at most 1. What is left with 0 is no suspect.
const STEPS: f64 = 1e4;
const MOST_REASONS: usize = 3;

/// The candidates that start on one line.
pub struct Line {
    pub probability: f64,
    /// Likeliest first.
    pub candidates: Vec<usize>,
}

/// Best first; what ties is in the order of the source.
pub fn by_line(model: &Model<'_>) -> Vec<Line> {
    let (candidates, probabilities) = (model.facts.candidates(), &model.probabilities);
    let mut lines: IndexMap<_, Vec<usize>> = IndexMap::new();
    for index in (0..candidates.len()).sorted_by(|&a, &b| probabilities[b].total_cmp(&probabilities[a])) {
        let Candidate { path, start, .. } = candidates[index];
        lines.entry((path, start.map(|(line, _)| line).ok_or(index))).or_default().push(index);
    }
    let summed = lines.into_iter().map(|(place, candidates)| {
        (place, Line { probability: candidates.iter().map(|&index| probabilities[index]).sum(), candidates })
    });
    let suspected = summed.filter(|(_, line)| line.probability * STEPS >= 1.0);
    suspected
        .sorted_by(|a, b| b.1.probability.total_cmp(&a.1.probability).then(a.0.cmp(&b.0)))
        .map(|(_, line)| line)
        .collect()
}

pub fn describe(model: &Model<'_>, line: &Line) -> SuspectLine {
    let (facts, best) = (model.facts, line.candidates[0]);
    let candidate = &facts.candidates()[best];
    let (first, probability) =
        (candidate.start.map(|(line, _)| line), (line.probability * STEPS).floor() / STEPS);
    let last = line
        .candidates
        .iter()
        .map(|&index| facts.candidates()[index].last_line)
        .max()
        .filter(|_| first.is_some());
    let text = |from: u32, to: u32| facts.code.lines(candidate.path, from, to);
    let code = first.zip(last).map(|(first, last)| text(first, last)).unwrap_or_default();
    let reasons = reasons(model, best);
    SuspectLine {
        file: Some(candidate.path.to_owned()).filter(|path| !path.is_empty()),
        line: first,
        end_line: last,
        column: candidate.start.map(|(_, column)| column),
        function: candidate
            .function
            .map_or(Element::TOP_LEVEL, |id| &facts.code.element(Functions, id).name)
            .into(),
        function_id: candidate.function.or_else(|| facts.analysis.module_of(candidate.path)),
        statement_id: candidate.statement,
        probability,
        confidence: Confidence::of(probability),
        code: code.join("\n"),
        code_before: first
            .and_then(|first| text(first.checked_sub(1)?, first - 1).first().map(|&line| line.into())),
        mark: reasons.iter().find_map(|reason| mark_in(&code, first?, reason.mark.as_ref()?)),
        repair: repair(facts, &line.candidates),
        reasons,
    }
}

/// The strongest few, which always say which tests ran it, and then the values that it worked with.
fn reasons(model: &Model<'_>, index: usize) -> Vec<Reason> {
    let candidate = &model.facts.candidates()[index];
    let subject = if candidate.kind == CandidateKind::Function { "this function" } else { "this line" };
    let mut reasons = model.reasons(index, subject);
    reasons.truncate(MOST_REASONS);
    if !reasons.iter().any(|reason| ["coverage", "branch", "experiment"].contains(&&*reason.kind)) {
        reasons.push(Reason::new("coverage", capitalised(&candidate.coverage_in_words(subject))));
    }
    reasons.extend(
        candidate
            .function
            .and_then(|function| values::quoted(model.facts, function))
            .map(|text| Reason::new("values", text)),
    );
    reasons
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
    Some(Repair {
        diff: trial.patch.clone()?,
        fixes: facts.failing.len(),
        checked: trial.checked,
        unchecked: trial.unchecked,
    })
}
