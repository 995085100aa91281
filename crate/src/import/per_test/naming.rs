//! What a file's path says about the test that it belongs to.

use crate::source::paths::{extension, file_name, folder, is_one_of};

const EXTENSIONS: &str = "json gz tgz tar zip info lcov xml ndjson csv tsv txt";
/// Words with which tools name their output, whichever test it is of.
const GENERIC_WORDS: &str =
    "coverage cov final lcov istanbul out output result results report junit xunit mocha jest vitest";
const GENERIC_FOLDERS: &str = "coverage .coverage .nyc_output nyc_output results test-results reports";
/// Words with which people name the coverage of many tests.
const TOTAL_WORDS: &str =
    "all total merged combined full whole suite overall summary unit integration e2e ci copy";
const SEPARATORS: [char; 3] = ['.', '-', '_'];

/// The file's name without its extensions. A title may hold dots of its own.
pub fn stem(path: &str) -> &str {
    let mut name = file_name(path);
    while let Some((rest, _)) = name.rsplit_once('.').filter(|_| is_one_of(extension(name), EXTENSIONS)) {
        name = rest;
    }
    name
}

/// `adds` of `adds.coverage.json` or `result-adds.xml`; nothing of `coverage-final.json`.
pub fn own_name(path: &str) -> &str {
    let (mut name, is_generic) = (stem(path), |word: &str| is_one_of(word, GENERIC_WORDS));
    while let Some((rest, _)) = name.rsplit_once(SEPARATORS).filter(|(_, word)| is_generic(word)) {
        name = rest;
    }
    while let Some((_, rest)) = name.split_once(SEPARATORS).filter(|(word, _)| is_generic(word)) {
        name = rest;
    }
    if is_generic(name) || name != stem(path) && name == "test" || is_raw(path) { "" } else { name }
}

/// Whether a name says no more than `merged-coverage` or a download's `coverage-final (1)` does.
pub fn is_named_as_total(name: &str) -> bool {
    let name = name.strip_suffix(')').and_then(|name| name.rsplit_once('(')).map_or(name, |(name, _)| name);
    let mut words = name.split(['.', '-', '_', ' ']).filter(|word| !word.is_empty());
    words.all(|word| is_one_of(word, TOTAL_WORDS) || is_one_of(word, GENERIC_WORDS))
}

/// The nearest folder that a tool did not name.
pub fn home(path: &str) -> &str {
    let mut home = folder(path);
    while is_one_of(file_name(home), GENERIC_FOLDERS) {
        home = folder(home);
    }
    home
}

/// Whether this is one process's part of nyc's raw output, which is named by a UUID or a hash.
pub fn is_raw(path: &str) -> bool {
    let name = stem(path);
    let is_uuid = name.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    (is_uuid || folder(path).ends_with("nyc_output") && name.len() >= 16)
        && name.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

/// The numbers in a name, by which 2 comes before 10.
pub fn numbers(name: &str) -> Vec<u64> {
    name.split(|character: char| !character.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .collect()
}
