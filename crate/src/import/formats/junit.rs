//! JUnit XML. Its totals are often wrong, so only the elements count.

use itertools::Itertools;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use super::{Format, Text, malformed};
use crate::import::error::ReadError;
use crate::import::partial::Piece;
use crate::import::results::{Results, error_in};
use crate::run::{Outcome, Test};
use crate::source::paths::{extension, is_one_of, is_source};

pub const FORMAT: Format = Format { name: "JUnit XML results", detect, read };

const ROOT: &str = "<testsuite";
/// Each test's title repeats the names of the suites around it.
const DEEPEST_SUITE: usize = 100;

/// A `<testcase>` that is being read.
#[derive(Default)]
struct Case {
    test: Test,
    short_title: String,
    message: String,
    details: String,
    is_in_failure: bool,
}

/// Output may come before the report, but a report that is only quoted does not start a line.
fn detect(text: Text<'_>) -> bool {
    let has_root = if text.head().starts_with('<') {
        text.head_has(ROOT)
    } else {
        text.has("\n<testsuite") && !text.has("\"fullTitle\"")
    };
    has_root && !is_one_of(extension(text.path), "md html")
}

fn read(text: Text<'_>) -> Result<Piece, ReadError> {
    let (mut results, mut rest) = (Results::default(), text.content);
    while let Some(start) = rest.find(ROOT) {
        rest = read_root(&rest[start..], &mut results)?;
    }
    Ok(Piece::Results(results))
}

/// Reads one outermost element, and gives what follows it.
fn read_root<'a>(xml: &'a str, results: &mut Results) -> Result<&'a str, ReadError> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut depth, mut suites, mut case) = (0_usize, Vec::new(), None::<Case>);
    loop {
        match reader.read_event().map_err(invalid)? {
            Event::Start(tag) => {
                depth += 1;
                match (tag.name().0, &mut case) {
                    ("testsuite", _) if suites.len() == DEEPEST_SUITE => {
                        return Err(malformed("its suites are nested too deep"));
                    }
                    ("testsuite", _) => suites.push(attribute(&tag, "name")?.unwrap_or_default()),
                    ("testcase", None) => case = Some(Case::start(&tag, &suites, depth == 2)?),
                    (_, Some(case)) => case.enter(&tag),
                    _ => {}
                }
            }
            Event::End(tag) => {
                match tag.name().0 {
                    "testsuite" => drop(suites.pop()),
                    "testcase" => case.take().map_or(Ok(()), |case| case.finish(results))?,
                    _ => case.iter_mut().for_each(|case| case.is_in_failure = false),
                }
                depth = depth.saturating_sub(1);
                if depth == 0 {
                    return Ok(xml.get(reader.buffer_position() as usize..).unwrap_or_default());
                }
            }
            Event::Eof => return Err(malformed("it ends before its last element is closed")),
            event => case.iter_mut().filter(|case| case.is_in_failure).for_each(|case| case.quote(&event)),
        }
    }
}

impl Case {
    /// Each runner divides a title between the suites, `classname` and `name` in its own way.
    fn start(tag: &BytesStart<'_>, suites: &[String], is_outermost: bool) -> Result<Self, ReadError> {
        let name = attribute(tag, "name")?.ok_or_else(|| malformed("a testcase has no name"))?;
        let class = attribute(tag, "classname")?.unwrap_or_default();
        let (mut name, class, mut file) = (name.trim().to_owned(), class.trim(), attribute(tag, "file")?);
        let is_mocha = is_outermost && suites.len() == 1;
        let title = if class == "test" && !is_mocha {
            // node:test nests its suites, and escapes quotes twice.
            name = name.replace("&quot;", "\"");
            suites.iter().chain([&name]).join(" ").replace("&quot;", "\"")
        } else if is_source(class) && !is_mocha {
            // Vitest
            file = Some(class.into());
            name.clone()
        } else if class.is_empty() || !is_mocha && (name.ends_with(class) || name.starts_with(class)) {
            // jest-junit, mocha-junit-reporter and Karma
            name.clone()
        } else {
            format!("{class} {name}")
        };
        let short_title = match name.rsplit(" > ").next().unwrap_or_default() {
            // Only the suites are left to say what the test is part of.
            short if class.is_empty() && short == name && !is_mocha => suites.iter().chain([&name]).join(" "),
            short => short.into(),
        };
        // Some reporters give the outcome only as an attribute.
        let outcome = match attribute(tag, "status")?.unwrap_or_default().to_ascii_lowercase().as_str() {
            "failed" | "fail" | "failure" | "error" => Outcome::Failed,
            "skipped" | "notrun" | "disabled" => Outcome::Skipped,
            _ => Outcome::Passed,
        };
        Ok(Self { test: Test { file, ..Test::new(title, outcome) }, short_title, ..Self::default() })
    }

    fn enter(&mut self, tag: &BytesStart<'_>) {
        match tag.name().0 {
            // node:test reports a failing `todo` as both, and does not count it as a failure.
            "skipped" if self.test.outcome == Outcome::Passed => self.test.outcome = Outcome::Skipped,
            "failure" | "error" if self.test.outcome != Outcome::Skipped => {
                (self.test.outcome, self.is_in_failure) = (Outcome::Failed, true);
                if self.message.is_empty() {
                    // It may quote anything, escaped badly, and the element's text repeats it.
                    self.message = attribute(tag, "message").ok().flatten().unwrap_or_default();
                }
            }
            "flakyFailure" | "flakyError" => self.test.flaky = true,
            _ => {}
        }
    }

    fn quote(&mut self, event: &Event<'_>) {
        match event {
            Event::Text(text) => self.details += &text.xml10_content(),
            Event::CData(text) => self.details += &text.xml10_content(),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", &**name);
                self.details += escape::unescape(&reference).as_deref().unwrap_or(&reference);
            }
            _ => {}
        }
    }

    fn finish(mut self, results: &mut Results) -> Result<(), ReadError> {
        self.test.error = error_in(&self.details);
        if !self.message.is_empty() {
            self.test.error.get_or_insert_default().message = self.message;
        }
        // Mocha lists a test that calls `done()` twice once for its pass and once for its failure.
        if self.details.starts_with("done() called multiple times")
            && results.tests.last() == Some(&self.test)
        {
            return Ok(());
        }
        Ok(results.push(self.test, &self.short_title)?)
    }
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Result<Option<String>, ReadError> {
    let Some(attribute) = tag.try_get_attribute(name).map_err(invalid)? else { return Ok(None) };
    Ok(Some(attribute.normalized_value(XmlVersion::Implicit1_0).map_err(invalid)?.into_owned()))
}

fn invalid(cause: impl ToString) -> ReadError {
    ReadError::Malformed(cause.to_string())
}
