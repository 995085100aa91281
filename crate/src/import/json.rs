//! Inspects JSON text without parsing all of it.

use serde::de::IgnoredAny;

const ESCAPE_LENGTH: usize = r"\ud83d".len();

/// What follows `tokens` at the start of `text`, with any white space between them.
pub fn after<'a>(text: &'a str, tokens: &[&str]) -> Option<&'a str> {
    tokens.iter().try_fold(text, |rest, token| rest.trim_start().strip_prefix(token))
}

pub fn starts(text: &str, tokens: &[&str]) -> bool {
    after(text, tokens).is_some()
}

/// The text of an object's first value and all that follows it, or nothing.
pub fn first_value(object: &str) -> &str {
    let from_key = after(object, &["{"]).unwrap_or_default();
    let mut keys = serde_json::Deserializer::from_str(from_key).into_iter::<IgnoredAny>();
    keys.next();
    after(&from_key[keys.byte_offset()..], &[":"]).unwrap_or_default()
}

/// The text from each opening brace on. Tests print to the same stream as their runner's report.
pub fn objects_in(log: &str) -> impl Iterator<Item = &str> {
    memchr::memchr_iter(b'{', log.as_bytes()).map(|at| &log[at..])
}

/// Parses what `JSON.stringify` wrote, which may hold half of an emoji.
#[cfg(feature = "running")]
pub fn parse_stringified<T: serde::de::DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    let mended = |error| serde_json::from_str(&without_lone_surrogates(json).ok_or(error)?);
    serde_json::from_str(json).or_else(mended)
}

/// The JSON with U+FFFD for each half of a surrogate pair that stands alone, or nothing if there is none.
/// JavaScript leaves one when it cuts a long message within an emoji, and no Rust string can hold it.
pub fn without_lone_surrogates(json: &str) -> Option<String> {
    let unit =
        |at: usize| u16::from_str_radix(json.get(at..at + ESCAPE_LENGTH)?.strip_prefix(r"\u")?, 16).ok();
    let (mut mended, mut next) = (None::<String>, 0);
    for at in memchr::memchr_iter(b'\\', json.as_bytes()) {
        match (unit(at), unit(at + ESCAPE_LENGTH)) {
            _ if at < next => {}
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => next = at + 2 * ESCAPE_LENGTH,
            (Some(0xd800..0xe000), _) => {
                mended.get_or_insert_with(|| json.into()).replace_range(at..at + ESCAPE_LENGTH, r"\ufffd");
            }
            _ => next = at + 2,
        }
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_halves_are_replaced() {
        let whole = r"é\ud83d\ude00 \\ud83d \u00e9 \";
        assert_eq!(without_lone_surrogates(whole), None);
        let mended = without_lone_surrogates(&format!(r"\ude00\uD83D{whole}"));
        assert_eq!(mended, Some(format!(r"\ufffd\ufffd{whole}")));
    }
}
