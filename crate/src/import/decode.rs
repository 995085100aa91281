//! Bytes as text. Encoding crates link tables for every legacy encoding, which would be a quarter of the page.

use std::borrow::Cow;

/// UTF-16 if a byte-order mark says so, else UTF-8. What is invalid becomes U+FFFD; the flag says if UTF-8 was.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
        let characters = char::decode_utf16(units).map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER));
        (Cow::Owned(characters.collect()), false)
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => str::from_utf8(rest)
            .map_or_else(|_| (String::from_utf8_lossy(rest), true), |text| (text.into(), false)),
    }
}
