//! JavaScript cuts a long message in the middle of an emoji, and `JSON.stringify` escapes the half that is left.
//! No Rust string can hold it, so the JSON parser refuses the whole file.

use super::error::ReadError;

const ESCAPE_LENGTH: usize = r"\ud83d".len();

/// Whether half a character is what stopped the JSON parser.
pub fn caused(error: &ReadError) -> bool {
    matches!(error, ReadError::Malformed(cause) if cause.contains("hex escape"))
}

/// The JSON with U+FFFD for each half that lacks its other half, or nothing if there is none.
pub fn mended(json: &str) -> Option<String> {
    let unit =
        |at: usize| u16::from_str_radix(json.get(at..at + ESCAPE_LENGTH)?.strip_prefix(r"\u")?, 16).ok();
    let (mut mended, mut next) = (None::<String>, 0);
    for at in memchr::memchr_iter(b'\\', json.as_bytes()) {
        if at < next {
            continue;
        }
        next = at + 2;
        match (unit(at), unit(at + ESCAPE_LENGTH)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => next += ESCAPE_LENGTH,
            (Some(0xd800..0xe000), _) => {
                mended.get_or_insert_with(|| json.into()).replace_range(at..at + ESCAPE_LENGTH, r"\ufffd");
            }
            _ => {}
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
        assert_eq!(mended(whole), None);
        assert_eq!(mended(&format!(r"\ude00\uD83D{whole}")), Some(format!(r"\ufffd\ufffd{whole}")));
    }
}
