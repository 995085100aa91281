//! Whether two errors are the same failure.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::run::TestError;

/// What differs between two runs of one failure. Any other number or path may be what a test is about.
const INCIDENTAL: [&str; 8] = [
    // Colours.
    r"\x1b\[[\d;]*m",
    // A temporary file, the folders above any other file, and a place in one.
    r#"(\w:)?[\w.~/\\-]*[/\\](tmp|Temp|var/folders)[/\\][^\s'"]*"#,
    r"\B/([\w.@~-]+/)+(?<kept>[\w-]+\.[a-z])|\b\w:\\([\w.@~-]*\\)+",
    r"(?<extension>\.[a-z]+)(:\d+){1,2}\b",
    // A reading of the clock, which is seldom a whole second, and how long something took.
    r"\b(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.|1[6-9]\d{8})([1-9]\d\d|0[1-9]\d|00[1-9])Z?\b",
    r"\b(took|in|after) [\d.]+ ?m?s\b",
    // A port that the system chose, and a process.
    r"(\bport:? |(localhost|127\.0\.0\.1|0\.0\.0\.0|::1?\]?):)[3-6]\d{4}\b|\bpid:? \d+",
    // A UUID of the random kind.
    r"\b[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[\da-f]{4}-[\da-f]{12}\b",
];

/// Reporters put the error's name before its message, and its stack after.
const AROUND_MESSAGE: &str = r"^\s*\w*(Error|Exception)( \[\w+\])?:|\n\s+at (?s:.*)";

const COMPARED_CHARACTERS: usize = 3000;
const COMPARED_TOKENS: usize = 200;

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    INCIDENTAL.iter().chain([&AROUND_MESSAGE]).filter_map(|pattern| Regex::new(pattern).ok()).collect()
});

/// Whether two errors are of one kind and come from one assertion, as far as both tell. An assertion that gets
/// another wrong value than before is still the same failure.
pub fn is_same_failure(then: &TestError, now: &TestError) -> bool {
    let agree = |part: fn(&TestError) -> &Option<String>, read: fn(&str) -> Vec<String>| {
        part(then).as_deref().zip(part(now).as_deref()).map(|(a, b)| read(a) == read(b))
    };
    let (code, expected) = (agree(|it| &it.assertion, tokens), agree(|it| &it.expected, lasting_tokens));
    if [agree(|it| &it.name, tokens), code, expected].contains(&Some(false)) {
        return false;
    }
    let (a, b) = (lasting_tokens(&then.message), lasting_tokens(&now.message));
    match code {
        Some(_) => a == b || (expected.is_some() && agree(|it| &it.actual, lasting_tokens) == Some(false)),
        // Some reporters keep only the start of a message.
        None => a.starts_with(&b) || b.starts_with(&a),
    }
}

/// Whether two messages agree in all that lasts from run to run, wrong values too. Of long ones, the start counts.
pub fn is_same_message(a: &str, b: &str) -> bool {
    let start =
        |message: &str| lasting_tokens(&message.chars().take(COMPARED_CHARACTERS).collect::<String>());
    a == b || start(a).iter().take(COMPARED_TOKENS).eq(start(b).iter().take(COMPARED_TOKENS))
}

/// Words, numbers and signs, without what a formatter may change: spaces, quotes, commas and semicolons.
fn tokens(text: &str) -> Vec<String> {
    let spaced = text.chars().fold(String::new(), |mut spaced, c| {
        match c {
            '"' | '\'' | '`' | ',' | ';' => spaced.push(' '),
            c if c.is_alphanumeric() => spaced.push(c),
            c => spaced.extend([' ', c, ' ']),
        }
        spaced
    });
    spaced.split_whitespace().map(String::from).collect()
}

fn lasting_tokens(text: &str) -> Vec<String> {
    let strip = |text: String, pattern: &Regex| pattern.replace_all(&text, "${kept}${extension}").into();
    tokens(&PATTERNS.iter().fold(text.into(), strip))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn thrown(message: &str) -> TestError {
        TestError { message: message.into(), ..TestError::default() }
    }

    fn asserted(code: &str, actual: &str, expected: &str) -> TestError {
        TestError {
            assertion: Some(code.into()),
            actual: Some(actual.into()),
            expected: Some(expected.into()),
            ..thrown(&format!("{actual} == {expected}"))
        }
    }

    #[test]
    fn paths_times_and_reporters_make_no_difference() {
        for (then, now) in [
            ("ENOENT: open '/tmp/a-x1Y/data.json'", r"ENOENT: open 'C:\Temp\b-9k\data.json'"),
            ("can't read /home/ada/shop/a.json", r"can't read D:\ci\a.json"),
            ("took 212ms at 2026-01-02T10:11:12.131Z", "took 87ms at 2026-03-04T08:09:10.040Z"),
            ("bad token at src/a.js:10:3 on port 40123", "bad token at src/a.js:14:3 on port 51000"),
            ("refused 127.0.0.1:40123 at 1767348672131", "refused 127.0.0.1:35000 at 1767348699999"),
            ("no 3b241101-e2bb-4255-8caf-4136c566a962", "no 9c5b94b1-35ad-49bb-b118-8e8fc24abf80"),
            ("Error: \u{1b}[31mexpected 5 to equal 6\u{1b}[39m\n    at a.js:1:1", "expected 5 to equal 6"),
            ("Values differ:", "Values differ:\n\n5 !== 6"),
        ] {
            assert!(is_same_failure(&thrown(then), &thrown(now)), "{then}");
        }
    }

    #[test]
    fn any_other_number_path_or_sign_does() {
        for (then, now) in [
            ("1000", "4500"),
            ("12345678", "87654321"),
            ("5", "-5"),
            ("1.5", "1,5"),
            ("'2026-01-02'", "'2026-01-03'"),
            ("2026-01-02T00:00:00.000Z", "2026-01-03T00:00:00.000Z"),
            ("'100ms'", "'200ms'"),
            ("'/api/v1/users'", "'/api/v2/users'"),
            ("'/img/a.png'", "'/img/b.png'"),
            ("'deadbeef'", "'cafebabe'"),
        ] {
            let [a, b] = [then, now].map(|value| thrown(&format!("expected 0 to be {value}")));
            assert!(!is_same_failure(&a, &b), "{then} in a message");
            let [a, b] = [then, now].map(|value| asserted("equal(f(), wanted)", "0", value));
            assert!(!is_same_failure(&a, &b), "{then} as the expected value");
            let [a, b] = [then, now].map(|value| asserted(&format!("ok(f({value}))"), "false", "true"));
            assert!(!is_same_failure(&a, &b), "{then} in the code");
        }
        assert!(!is_same_failure(&thrown("not found"), &thrown("user not found")));
    }

    #[test]
    fn one_assertion_is_one_failure_until_something_else_is_thrown_there() {
        let then = asserted("equal(area(2, 3), 6)", "5", "6");
        assert!(is_same_failure(&then, &asserted("equal(area(2,3), 6);", "4", "6")));
        let crash = |message| TestError { assertion: then.assertion.clone(), ..thrown(message) };
        assert!(!is_same_failure(&then, &crash("w is undefined")));
        assert!(!is_same_failure(&crash("h is undefined"), &crash("w is undefined")));
        let named = |name: &str| TestError { name: Some(name.into()), ..then.clone() };
        assert!(!is_same_failure(&named("TypeError"), &named("RangeError")));
    }
}
