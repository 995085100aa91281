//! The names of a matrix's columns: `src/cart.js:total:18` is the function `total` at line 18.

use itertools::Itertools;

use crate::run::Element;
use crate::source::paths;

/// The element that a label names. Any part may be missing, and a name may hold colons.
pub fn parse(label: &str) -> Element {
    let numbered = label.rsplit_once(':').filter(|(_, line)| line.bytes().all(|byte| byte.is_ascii_digit()));
    let (rest, line) = numbered.map_or((label, None), |(rest, line)| (rest, line.parse().ok()));
    let drive = if paths::has_drive(rest) { 2 } else { 0 };
    let parts = rest[drive..].find(':').map(|at| (&rest[..drive + at], &rest[drive + at + 1..]));
    let is_path = |file: &str| paths::is_source(file) || file.contains(['/', '\\']);
    let (file, name) = match parts {
        Some((file, name)) if is_path(file) || numbered.is_some() && !name.starts_with(':') => (file, name),
        Some(("", name)) if numbered.is_some() => ("", name),
        None if line.is_some() && paths::is_source(rest) => (rest, label),
        _ if line.is_some() => ("", rest),
        _ => ("", label),
    };
    let file = (!file.is_empty()).then(|| file.replace('\\', "/").into());
    Element { file, line, ..Element::named(name) }
}

/// The shortest label that [`parse`] reads back.
pub fn of(element: &Element) -> String {
    let line = element.line.map(|line| line.to_string());
    let short = element.file.as_deref().into_iter().chain([&*element.name]).chain(line.as_deref()).join(":");
    let read = parse(&short);
    if !short.is_empty()
        && (&read.file, &read.name, read.line) == (&element.file, &element.name, element.line)
    {
        return short;
    }
    format!("{}:{}:{}", element.path(), element.name, line.unwrap_or_default())
}

/// A test's title as TCM needs it: a space would end it, and a leading # would start a section.
pub fn as_word(title: &str) -> String {
    let guard = if title.is_empty() || title.starts_with('#') { "_" } else { "" };
    guard.to_owned() + &title.replace(char::is_whitespace, "_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_is_optional() {
        let cases = [
            ("cart.js:add:3", "cart.js", "add", Some(3)),
            (r"C:\shop\cart.js:add:3", "C:/shop/cart.js", "add", Some(3)),
            ("shop.Cart:add(int,int):3", "shop.Cart", "add(int,int)", Some(3)),
            ("src/cart.js:add", "src/cart.js", "add", None),
            ("cart.js:12", "cart.js", "cart.js:12", Some(12)),
            ("Cart::add", "", "Cart::add", None),
            ("add", "", "add", None),
        ];
        for (label, file, name, line) in cases {
            let element = parse(label);
            assert_eq!((element.path(), &*element.name, element.line), (file, name, line), "{label}");
        }
    }

    #[test]
    fn awkward_names_read_back() {
        for name in ["on:click", "port:80", "a.js:b", "::x", "a:", "7", "", "get size, or not"] {
            for (file, line) in [None, Some("src/a.js")].into_iter().cartesian_product([None, Some(4)]) {
                let element = Element { file: file.map(Into::into), line, ..Element::named(name) };
                assert_eq!(parse(&of(&element)), element);
            }
        }
    }
}
