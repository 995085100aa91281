//! Finds the results that a name stands for. Names of files and folders keep only some of a title.

use std::cell::OnceCell;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::import::results::Results;
use crate::run::{Outcome, Test};
use crate::source::paths::is_same_file;
use crate::source::titles::plain_title;

/// Bounds the work on a title that thousands of tests share.
pub const MOST_NAMESAKES: usize = 100;

/// The forms in which names are compared, from the strictest to the loosest.
const SPELLINGS: [fn(&str) -> String; 3] = [str::to_owned, letters_and_digits, ascii_letters_and_digits];

/// The results that share a spelling.
#[derive(Default)]
pub struct Candidates<'a> {
    /// Skipped ones only if there are no others: a run of one test lists all the rest as skipped.
    pub tests: Vec<&'a Test>,
    /// How many there are with the skipped ones.
    pub listed: usize,
    pub differ_in_outcome: bool,
    pub differ_in_title: bool,
}

type Index<'a> = FxHashMap<String, Candidates<'a>>;

pub struct Titles<'a> {
    results: Vec<&'a Results>,
    /// Each spelling of the full titles, then each of the aliases. They are made when first needed.
    indexes: [OnceCell<Index<'a>>; 2 * SPELLINGS.len()],
}

impl<'a> Titles<'a> {
    pub fn of(results: impl IntoIterator<Item = &'a Results>) -> Self {
        Self { results: results.into_iter().collect(), indexes: Default::default() }
    }

    /// The results with exactly this title.
    pub fn find_exactly(&self, title: &str) -> Option<&Candidates<'a>> {
        self.index(0).get(title)
    }

    /// The results that one of `names` matches most closely.
    pub fn find<'n>(&self, names: impl Iterator<Item = &'n String> + Clone) -> Option<&Candidates<'a>> {
        let forms = names.clone().map(String::as_str).chain(names.map(|name| unnumbered(name)));
        let mut stages = (0..self.indexes.len()).zip(SPELLINGS.iter().cycle());
        stages
            .find_map(|(stage, spelled)| forms.clone().find_map(|name| self.index(stage).get(&spelled(name))))
    }

    fn index(&self, stage: usize) -> &Index<'a> {
        self.indexes[stage].get_or_init(|| {
            let (mut index, spelled) = (Index::default(), SPELLINGS[stage % SPELLINGS.len()]);
            for (test, alias) in self.results.iter().flat_map(|it| it.tests.iter().zip(&it.aliases)) {
                index
                    .entry(spelled(if stage < SPELLINGS.len() { &test.name } else { alias }))
                    .or_default()
                    .add(test);
            }
            index.remove("");
            index
        })
    }
}

impl<'a> Candidates<'a> {
    /// The only result in the test's own file, for titles that occur in several files.
    pub fn only_in_file_of(&self, test: &Test) -> Option<&'a Test> {
        let file = test.file.as_deref().filter(|_| self.tests.len() <= MOST_NAMESAKES)?;
        let is_in_file = |it: &&Test| it.file.as_deref().is_none_or(|own| is_same_file(own, file));
        self.tests.iter().copied().filter(is_in_file).exactly_one().ok()
    }

    fn add(&mut self, test: &'a Test) {
        self.listed += 1;
        let first = self.tests.first().unwrap_or(&test);
        match (first.outcome == Outcome::Skipped, test.outcome == Outcome::Skipped) {
            (false, true) => return,
            (true, false) => *self = Self { listed: self.listed, ..Self::default() },
            _ => {
                self.differ_in_outcome |= first.outcome != test.outcome;
                self.differ_in_title |=
                    first.name != test.name && plain_title(&first.name) != plain_title(&test.name);
            }
        }
        self.differ_in_outcome |= test.outcome == Outcome::Unknown;
        self.tests.push(test);
    }
}

/// `07-adds` or `test_7_adds` as `adds`.
fn unnumbered(name: &str) -> &str {
    const SEPARATORS: [char; 5] = ['-', '_', '.', ' ', ')'];
    let numbered = name.strip_prefix("test").map_or(name, |rest| rest.trim_start_matches(SEPARATORS));
    let rest = numbered.trim_start_matches(|character: char| character.is_ascii_digit());
    if rest.len() < numbered.len() { rest.trim_start_matches(SEPARATORS) } else { name }
}

fn letters_and_digits(name: &str) -> String {
    name.chars().flat_map(char::to_lowercase).filter(|character| character.is_alphanumeric()).collect()
}

/// Empty if no letter is left. Otherwise `2.json` would match any non-Latin title that contains a 2.
fn ascii_letters_and_digits(name: &str) -> String {
    // macOS stores "ö" as "o" and a combining mark, and either way it is not ASCII.
    let is_mark = |character: &char| ('\u{300}'..='\u{36f}').contains(character);
    let (mut kept, mut characters) = (String::new(), name.chars().peekable());
    while let Some(character) = characters.next() {
        if character.is_ascii_alphanumeric() && !characters.peek().is_some_and(is_mark) {
            kept.push(character.to_ascii_lowercase());
        }
    }
    if kept.contains(char::is_alphabetic) { kept } else { String::new() }
}
