//! Mocha's `json-stream` report: one `[event, details]` pair a line, among whatever the tests print.

use serde::Deserialize;
use serde_json::Value;

use crate::import::error::{ReadError, malformed, on_line};
use crate::import::results::Results;
use crate::import::text::Text;
use crate::run::{Outcome, Test, TestError};

const EVENTS: [&str; 4] = ["[\"start\",", "[\"pass\",", "[\"fail\",", "[\"end\","];

pub fn detect(text: Text<'_>) -> bool {
    text.has("[\"start\",{\"total\"") || event_in(text.head()) == Some(text.head())
}

/// A test that prints without a line break leaves its output in front of the event.
fn event_in(line: &str) -> Option<&str> {
    let mut brackets = line.match_indices("[\"").map(|(at, _)| &line[at..]);
    brackets.find(|rest| EVENTS.iter().any(|event| rest.starts_with(event)))
}

/// Adds the events in the text, and counts them as one report.
pub fn read(text: Text<'_>, results: &mut Results) -> Result<usize, ReadError> {
    if !detect(text) {
        return Ok(0);
    }
    let (mut reported, mut has_ended) = (0, false);
    for (number, event) in text.lines().filter_map(|(number, line)| Some((number, event_in(line)?))) {
        let event = Value::deserialize(&mut serde_json::Deserializer::from_str(event));
        let event = event.map_err(|_| on_line(number, "is not a whole event"))?;
        let text = |name: &str| event[1][name].as_str().map(String::from);
        let count = |name: &str| event[1][name].as_u64().unwrap_or(0);
        has_ended = event[0] == "end";
        if has_ended && count("passes").saturating_add(count("failures")) > std::mem::take(&mut reported) {
            return Err(on_line(number, "counts more tests than there are lines for"));
        } else if event[0] == "pass" || event[0] == "fail" {
            let title = text("fullTitle").ok_or_else(|| on_line(number, "has no fullTitle"))?;
            let mut test = Test { file: text("file"), ..Test::new(title, Outcome::Passed) };
            if event[0] == "fail" {
                let (message, stack) = (text("err").unwrap_or_default(), text("stack").unwrap_or_default());
                test.error = Some(Box::new(TestError { message, stack, ..TestError::default() }));
                test.outcome = Outcome::Failed;
            }
            test.flaky = test.outcome == Outcome::Passed && count("currentRetry") > 0;
            results.push_event(test, &text("title").unwrap_or_default())?;
            reported += 1;
        }
    }
    if has_ended { Ok(1) } else { Err(malformed("it stops before the \"end\" event")) }
}
