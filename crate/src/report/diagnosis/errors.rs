//! A failing test's error, cut down to what tells it apart. Users' text in it is not yet escaped.

use itertools::Itertools;

use crate::diagnosis::FailingTest;
use crate::wording::clipped;

const LONGEST_VALUE: usize = 64;
/// How much two long values keep of what they share before they differ.
const LEAD_IN: usize = 24;

/// The start of the message, and what was expected if that start does not say it.
pub fn in_full(test: &FailingTest) -> Vec<String> {
    let mut lines = message(test);
    match values(test, &lines) {
        Some([expected, actual]) => {
            lines.truncate(1);
            lines.extend([format!("expected: {expected}"), format!("actual:   {actual}")]);
            lines.extend(test.difference.clone());
        }
        None if test.expected.is_some() && test.actual.is_some() => lines.truncate(1),
        None => {}
    }
    lines
}

/// One line, which is empty if the test has no error.
pub fn in_brief(test: &FailingTest) -> String {
    let lines = message(test);
    match values(test, &lines) {
        Some([expected, actual]) => format!("expected {expected}, got {actual}"),
        None => lines.into_iter().next().unwrap_or_default(),
    }
}

fn message(test: &FailingTest) -> Vec<String> {
    test.summary.lines().map(String::from).collect()
}

/// What was expected and what came, unless the message's first line says both.
fn values(test: &FailingTest, message: &[String]) -> Option<[String; 2]> {
    let both = [test.expected.as_deref()?, test.actual.as_deref()?];
    if test.difference.is_none()
        && message.first().is_some_and(|first| both.iter().all(|value| first.contains(value)))
    {
        return None;
    }
    let compact = both.map(|value| value.split_whitespace().join(" "));
    let [expected, actual] =
        if compact[0] == compact[1] || test.difference.is_some() { both.map(String::from) } else { compact };
    let shared = expected.chars().zip(actual.chars()).take_while(|(a, b)| a == b).count();
    let fits = [&expected, &actual].iter().all(|value| value.chars().count() <= LONGEST_VALUE);
    let skipped = if fits || expected == actual { 0 } else { shared.saturating_sub(LEAD_IN) };
    Some([expected, actual].map(|value| {
        let rest = clipped(&value.chars().skip(skipped).collect::<String>(), LONGEST_VALUE);
        if skipped > 0 { format!("…{rest}") } else { rest }
    }))
}
