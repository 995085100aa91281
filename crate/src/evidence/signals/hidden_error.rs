//! Where a failing test's hidden error was thrown.

use super::factor::{Factor, Finding};
use crate::case::Span;
use crate::evidence::facts::Facts;

/// An error that is thrown on purpose is more often a symptom than a crash is.
const ON_PURPOSE: f64 = 0.25;

pub fn measure<'a>(facts: &'a Facts<'a>) -> Vec<Factor<'a>> {
    let Some(hidden) = &facts.hidden else { return Vec::new() };
    let value = move |(): &()| if hidden.is_crash { 1.0 } else { ON_PURPOSE };
    let thrower = hidden.frame.and_then(|frame| facts.candidates.at(facts.code, frame.path, frame.position));
    let at_line = (0..facts.candidates().len()).map(|index| (Some(index) == thrower).then_some(()));
    let in_function =
        facts.candidates().iter().map(|it| it.function.filter(|_| it.function == hidden.function));
    let which = if hidden.is_unhandled { "the error that nothing caught" } else { "the hidden error" };
    vec![
        Factor::new(("hidden-error", "Threw a hidden error"), at_line, value, move |(), subject| Finding {
            text: format!("{which} comes from {subject}."),
            mark: hidden.frame.map(|frame| Span::at(frame.path, frame.position)),
        }),
        Factor::new(
            ("hidden-error-function", "Its function threw a hidden error"),
            in_function.map(|function| function.map(drop)),
            value,
            move |(), _| format!("{which} comes from this function."),
        )
        .spoken_where(|index| Some(index) != thrower),
    ]
}
