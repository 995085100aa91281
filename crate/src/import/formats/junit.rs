//! JUnit XML. Its totals are often wrong, so only the elements count.

use itertools::Itertools;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use crate::import::error::{ReadError, malformed};
use crate::import::results::{Results, error_in};
use crate::import::text::Text;
use crate::run::Outcome::{Failed, Passed, Skipped};
use crate::run::Test;
use crate::source::paths::{extension, is_absolute, is_one_of, is_same_file, is_source, normalised};
use crate::source::test_code::is_test_code;

const ROOT: &str = "<testsuite";
/// Each test's title repeats the names of the suites around it.
const DEEPEST_SUITE: usize = 100;
const CUT_SHORT: &str = "it ends before its last element is closed";

#[derive(Clone, Copy, PartialEq)]
enum Runner {
    Mocha,
    Node,
    Other,
}

/// Output may come before the report, but a report that is only quoted does not start a line.
pub fn detect(text: Text<'_>) -> bool {
    let has_root = match text.head().starts_with('<') {
        true => text.head_has(ROOT),
        false => text.has("\n<testsuite") && !text.has("\"fullTitle\""),
    };
    has_root && !is_one_of(extension(text.path), "md html")
}

pub fn read(text: Text<'_>) -> Result<Results, ReadError> {
    let (mut results, mut rest) = (Results::default(), text.content);
    let is_node = text.has("<!-- duration_ms ");
    while let Some(start) = rest.find(ROOT) {
        rest = read_root(&rest[start..], is_node, &mut results)?;
    }
    Ok(results)
}

/// Reads one outermost element, and gives what follows it.
fn read_root<'a>(xml: &'a str, is_node: bool, results: &mut Results) -> Result<&'a str, ReadError> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut depth, mut suites) = (0, Vec::new());
    loop {
        match reader.read_event().map_err(malformed)? {
            Event::Start(tag) if tag.name().0 == "testcase" => {
                let class = attribute(&tag, "classname")?;
                let runner = match class.trim() {
                    // Mocha's xunit reporter has one suite and no `<testsuites>` around it.
                    _ if depth == 1 && suites.len() == 1 => Runner::Mocha,
                    class if is_node || class == "test" || suites.len() > 1 && class == suites.join(".") => {
                        Runner::Node
                    }
                    _ => Runner::Other,
                };
                let (mut test, short_title) = titled(&tag, &suites, class.trim(), runner)?;
                read_outcome(&mut reader, &tag, &mut test)?;
                // node:test lists a file that did not load, and one in which no test ran, as a test.
                test.hook = runner == Runner::Node && suites.is_empty() && is_named_after_file(&test);
                if !test.hook || test.outcome == Failed {
                    results.push_event(test, &short_title)?;
                }
            }
            Event::Start(_) if suites.len() > DEEPEST_SUITE => {
                return Err(malformed("its suites are nested too deep"));
            }
            Event::Start(tag) => {
                suites.extend((tag.name().0 == "testsuite").then(|| attribute(&tag, "name")).transpose()?);
                depth += 1;
            }
            Event::End(_) if depth == 1 => {
                return Ok(xml.get(reader.buffer_position() as usize..).unwrap_or(""));
            }
            Event::End(tag) => {
                suites.pop_if(|_| tag.name().0 == "testsuite");
                depth -= 1;
            }
            Event::Eof => return Err(malformed(CUT_SHORT)),
            _ => {}
        }
    }
}

/// The test and its short title. Each runner divides a title between the suites, `classname` and `name` in its own way.
fn titled(
    tag: &BytesStart<'_>,
    suites: &[String],
    class: &str,
    runner: Runner,
) -> Result<(Test, String), ReadError> {
    tag.try_get_attribute("name").map_err(malformed)?.ok_or_else(|| malformed("a testcase has no name"))?;
    let (mut name, mut file) = (attribute(tag, "name")?.trim().to_owned(), attribute(tag, "file")?);
    let is_mocha = runner == Runner::Mocha;
    let title = if runner == Runner::Node {
        // node:test nests its suites, and escapes quotes twice.
        name = name.replace("&quot;", "\"");
        suites.iter().chain([&name]).join(" ").replace("&quot;", "\"")
    } else if is_source(class) && !is_mocha {
        // Vitest
        file = class.into();
        name.clone()
    } else if class.is_empty() || !is_mocha && (name.ends_with(class) || name.starts_with(class)) {
        // jest-junit, mocha-junit-reporter and Karma
        name.clone()
    } else {
        format!("{class} {name}")
    };
    let short_title = match name.rsplit(" > ").next().unwrap_or_default() {
        // With no class, the coverage may be named after the suites too.
        short if class.is_empty() && short == name && !is_mocha => suites.iter().chain([&name]).join(" "),
        short => short.into(),
    };
    Ok((Test { file: (!file.is_empty()).then_some(file), ..Test::new(title, Passed) }, short_title))
}

fn is_named_after_file(Test { name, file, .. }: &Test) -> bool {
    let path = normalised(name);
    let is_path = || is_absolute(&path) || !path.contains(' ') && (path.contains('/') || is_test_code(&path));
    is_source(name) && file.as_deref().map_or_else(is_path, |file| is_same_file(file, name))
}

/// Reads to the end of a `<testcase>`.
fn read_outcome(
    reader: &mut Reader<&[u8]>,
    start: &BytesStart<'_>,
    test: &mut Test,
) -> Result<(), ReadError> {
    // Some reporters give the outcome only as an attribute.
    test.outcome = match attribute(start, "status")? {
        status if is_one_of(&status, "failed fail failure error") => Failed,
        status if is_one_of(&status, "skipped notrun disabled") => Skipped,
        _ => Passed,
    };
    let (mut message, mut details, mut is_in_failure) = (None, String::new(), false);
    loop {
        match reader.read_event().map_err(malformed)? {
            Event::Start(tag) => match tag.name().0 {
                // node:test reports a failing `todo` as both, and does not count it as a failure.
                "skipped" if test.outcome == Passed => test.outcome = Skipped,
                "failure" | "error" if test.outcome != Skipped => {
                    (test.outcome, is_in_failure) = (Failed, true);
                    // The message may be escaped badly, and the element's text repeats it.
                    message = message.or(attribute(&tag, "message").ok().filter(|it| !it.is_empty()));
                }
                name => test.flaky |= matches!(name, "flakyFailure" | "flakyError"),
            },
            Event::End(tag) if tag.name().0 == "testcase" => break,
            Event::End(_) => is_in_failure = false,
            Event::Text(text) if is_in_failure => details += &text.xml10_content(),
            Event::CData(text) if is_in_failure => details += &text.xml10_content(),
            Event::GeneralRef(name) if is_in_failure => {
                let reference = format!("&{};", &*name);
                details += escape::unescape(&reference).as_deref().unwrap_or(&reference);
            }
            Event::Eof => return Err(malformed(CUT_SHORT)),
            _ => {}
        }
    }
    test.error = error_in(&details);
    message.into_iter().for_each(|message| test.error.get_or_insert_default().message = message);
    Ok(())
}

/// An attribute's value, which is empty if there is none.
fn attribute(tag: &BytesStart<'_>, name: &str) -> Result<String, ReadError> {
    let Some(attribute) = tag.try_get_attribute(name).map_err(malformed)? else { return Ok(String::new()) };
    Ok(attribute.normalized_value(XmlVersion::Implicit1_0).map_err(malformed)?.into_owned())
}
