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

pub fn read(text: Text<'_>) -> Result<Results, ReadError> {
    let (mut results, mut passes, mut failures, mut has_ended) = (Results::default(), 0, 0, false);
    for (number, event) in text.lines().filter_map(|(number, line)| Some((number, event_in(line)?))) {
        let event = Value::deserialize(&mut serde_json::Deserializer::from_str(event))
            .map_err(|_| on_line(number, "is not a whole event"))?;
        let details = &event[1];
        let field = |name: &str| details[name].as_str().unwrap_or_default();
        let outcome = match event[0].as_str() {
            Some("pass") => Outcome::Passed,
            Some("fail") => Outcome::Failed,
            Some("end") => {
                let lacks = |name: &str, seen| details[name].as_u64().is_some_and(|counted| counted > seen);
                if lacks("passes", passes) || lacks("failures", failures) {
                    return Err(on_line(number, "counts more tests than there are lines for"));
                }
                (passes, failures, has_ended) = (0, 0, true);
                continue;
            }
            _ => {
                has_ended = false;
                continue;
            }
        };
        let title = details["fullTitle"].as_str().ok_or_else(|| on_line(number, "has no fullTitle"))?;
        let mut test = Test { file: details["file"].as_str().map(String::from), ..Test::new(title, outcome) };
        if outcome == Outcome::Passed {
            passes += 1;
            test.flaky = details["currentRetry"].as_u64() > Some(0);
        } else {
            failures += 1;
            let (message, stack) = (field("err").into(), field("stack").into());
            test.error = Some(Box::new(TestError { message, stack, ..TestError::default() }));
        }
        results.push_event(test, field("title"))?;
    }
    if has_ended { Ok(results) } else { Err(malformed("it stops before the \"end\" event")) }
}
