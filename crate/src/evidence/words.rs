//! The words of titles, paths and names, in a form in which they can be compared.

use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashSet;

/// At most one of each list is removed, in this order.
const ENDINGS: [&[&str]; 2] = [&["s"], &["ing", "ed", "er", "e"]];
const SHORTEST_STEM: usize = 3;

/// Words that say nothing about a bug, because any title, error or line of code may have them.
const FILLER: &str = "a about after all also an and any are as at be been before but by can could do does each for from had has \
    have if in into is it its may more must no non not of on one only or other should so some than that the their then there \
    these they this to too two up use used uses using via was when where which while will with within without work works would \
    actual assert assertion be deep deeply equal equals error expect expected fail failed received spec strict strictly test tests \
    async await case catch class const default else export exports false function import index instanceof js let lib module \
    new null require return returns src throw throws true try ts typeof undefined value values var";

/// Whether a word is too common to connect a test with code.
pub fn is_filler(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| FILLER.split_whitespace().collect());
    WORDS.contains(&*word.to_ascii_lowercase())
}

/// The runs of letters in a text, also split where camelCase starts a word. Single letters are left out.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic())
        .flat_map(camel_case_parts)
        .filter(|word| word.chars().nth(1).is_some())
}

/// The names in a line of code, and the words of its strings.
pub fn identifiers(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').filter(|name| !name.is_empty())
}

/// In lower case and without a common English ending, so that `Router` matches `routes`.
pub fn stem(word: &str) -> String {
    let mut word = word.to_lowercase();
    for endings in ENDINGS {
        let mut shorter = endings.iter().filter_map(|ending| Some(word.strip_suffix(ending)?.len()));
        word.truncate(shorter.find(|&length| length >= SHORTEST_STEM).unwrap_or(word.len()));
    }
    word
}

/// The distinct stems of a text's words.
pub fn stems(text: &str) -> Vec<String> {
    words(text).map(stem).unique().collect()
}

/// Bounds the work on minified code and on errors that print whole objects.
pub const MOST_WORDS: usize = 100;

/// The stems of a text's first words, without filler.
pub fn telling_stems(text: &str) -> impl Iterator<Item = String> {
    words(text).take(MOST_WORDS).filter(|word| !is_filler(word)).map(stem)
}

fn camel_case_parts(mut letters: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let starts_word = |&((at, this), before): &((usize, char), char)| {
            let lower_follows = || letters[at..].chars().nth(1).is_some_and(char::is_lowercase);
            this.is_uppercase() && (before.is_lowercase() || lower_follows())
        };
        let next = letters.char_indices().skip(1).zip(letters.chars()).find(starts_word);
        let (word, rest) = letters.split_at(next.map_or(letters.len(), |((at, _), _)| at));
        letters = rest;
        (!word.is_empty()).then_some(word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_and_prose_give_the_same_stems() {
        assert_eq!(
            words("parseHTTPHeader_v2 größe").collect::<Vec<_>>(),
            ["parse", "HTTP", "Header", "größe"]
        );
        assert_eq!(stems("lib/Router.parseHeaders"), stems("a lib routes, parsing header after header")[..4]);
    }
}
