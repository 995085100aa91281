//! What the JSON formats share.

use serde::de;

pub use crate::run_file::Count;

/// What follows `tokens` at the start of `text`, with any white space between them.
pub fn after<'a>(text: &'a str, tokens: &[&str]) -> Option<&'a str> {
    tokens.iter().try_fold(text, |rest, token| rest.trim_start().strip_prefix(token))
}

/// The text of an object's first value, and all that follows it.
pub fn first_value(object: &str) -> Option<&str> {
    let from_key = after(object, &["{"])?;
    let mut keys = serde_json::Deserializer::from_str(from_key).into_iter::<de::IgnoredAny>();
    keys.next()?.ok()?;
    after(&from_key[keys.byte_offset()..], &[":"])
}
