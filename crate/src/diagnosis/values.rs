//! Quotes the calls of a suspect's function that set a failing test apart.

use crate::case::{Call, Values};
use crate::evidence::{Facts, Reason};
use crate::run::ElementId;
use crate::run::LayerKind::Functions;

/// The failing test's last call that the most alike passing test did not also make, beside that test's own.
pub fn quoted(facts: &Facts<'_>, function: ElementId) -> Option<Reason> {
    let all = &facts.analysis.case().experiments.as_ref()?.values;
    let calls_of = |values| calls_in(values, function);
    let failing = all
        .iter()
        .find(|values| facts.count_among(&[values.test]) > 0 && calls_of(values).next().is_some())?;
    let passing = all.iter().find(|values| values.like == Some(failing.test));
    let is_shared = |call: &Call, other: Option<&Values>| {
        other.is_some_and(|other| {
            calls_in(other, function).any(|it| (&it.arguments, &it.result) == (&call.arguments, &call.result))
        })
    };
    let own =
        calls_of(failing).find(|call| !is_shared(call, passing)).or_else(|| calls_of(failing).next())?;
    let other = passing.and_then(|passing| calls_of(passing).find(|call| !is_shared(call, Some(failing))));

    let name = facts.code.element(Functions, function).name.rsplit(" > ").next()?;
    let mut quotes = Vec::new();
    let mut told = |call: &Call| {
        let made = format!("{name}({})", call.arguments.join(", "));
        let outcome = call.threw.as_ref().map(|error| format!(", which threw {error}"));
        let outcome =
            outcome.or_else(|| Some(format!(" and got {}", call.result.as_ref()?))).unwrap_or_default();
        quotes.extend([Some(made.clone()), call.threw.clone().or(call.result.clone())].into_iter().flatten());
        format!("called {made}{outcome}")
    };
    let subject = if facts.failing.len() == 1 { "The" } else { "A" };
    let own = told(own);
    let contrast = other.map(|call| format!(" A passing one {}.", told(call))).unwrap_or_default();
    Some(Reason { quotes, ..Reason::new("values", format!("{subject} failing test {own}.{contrast}")) })
}

/// Latest first, since a test stops at its failure.
fn calls_in(values: &Values, function: ElementId) -> impl Iterator<Item = &Call> {
    values.calls.iter().rev().filter(move |call| call.function == function && tells_something(call))
}

/// A call that takes and gives only functions, promises or nothing does not.
fn tells_something(call: &Call) -> bool {
    let is_opaque =
        |value: &String| ["function", "Promise", "undefined"].iter().any(|kind| value.starts_with(kind));
    call.threw.is_some() || !call.arguments.iter().chain(&call.result).all(is_opaque)
}
