//! Finds the result that a name stands for. Names of files and folders keep only some of a title.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use crate::import::results::Results;
use crate::run::{Outcome, Test};
use crate::source::titles::plain_title;

/// Ever less of a name, in the order in which they are tried.
const SPELLINGS: [fn(&str) -> String; 3] = [str::to_owned, letters_and_digits, ascii_letters_and_digits];

/// The results that share a spelling.
#[derive(Default)]
pub struct Candidates<'a> {
    /// Skipped ones only if there are no others: a run of one test lists all the rest as skipped.
    pub tests: Vec<&'a Test>,
    pub differ_in_outcome: bool,
    pub differ_in_title: bool,
}

pub struct Titles<'a> {
    results: Vec<&'a Results>,
    /// By full title, then by alias; each in every spelling, and made when first needed.
    indexes: [[OnceCell<FxHashMap<String, Candidates<'a>>>; 3]; 2],
}

impl<'a> Titles<'a> {
    pub fn of(results: Vec<&'a Results>) -> Self {
        Self { results, indexes: Default::default() }
    }

    /// The results whose title is one of `names`, to the letter.
    pub fn find_exactly(&self, names: &[String]) -> Option<&Candidates<'a>> {
        let index = self.indexes[0][0].get_or_init(|| self.index(false, SPELLINGS[0]));
        names.iter().find_map(|name| index.get(name))
    }

    /// The results that one of `names` matches most closely.
    pub fn find(&self, names: &[String]) -> Option<&Candidates<'a>> {
        let mut stages =
            [0, 1].into_iter().flat_map(|by_alias| [0, 1, 2].map(|spelling| (by_alias, spelling)));
        stages.find_map(|(by_alias, spelling)| {
            let index = self.indexes[by_alias][spelling]
                .get_or_init(|| self.index(by_alias == 1, SPELLINGS[spelling]));
            let mut forms = names.iter().map(String::as_str).chain(names.iter().map(|name| unnumbered(name)));
            forms.find_map(|name| (!index.is_empty()).then(|| index.get(&SPELLINGS[spelling](name)))?)
        })
    }

    fn index(&self, by_alias: bool, spelled: fn(&str) -> String) -> FxHashMap<String, Candidates<'a>> {
        let mut index: FxHashMap<String, Candidates<'a>> = FxHashMap::default();
        for (test, alias) in
            self.results.iter().flat_map(|results| results.tests.iter().zip(&results.aliases))
        {
            let key = spelled(if by_alias { alias } else { &test.name });
            if !key.is_empty() {
                index.entry(key).or_default().add(test);
            }
        }
        index
    }
}

impl<'a> Candidates<'a> {
    fn add(&mut self, test: &'a Test) {
        match self
            .tests
            .first()
            .map(|first| (first, first.outcome == Outcome::Skipped, test.outcome == Outcome::Skipped))
        {
            Some((_, false, true)) => return,
            Some((_, true, false)) => *self = Self::default(),
            Some((first, ..)) => {
                self.differ_in_outcome |= first.outcome != test.outcome;
                self.differ_in_title |=
                    first.name != test.name && plain_title(&first.name) != plain_title(&test.name);
            }
            None => {}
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

/// Nothing unless a letter is left, or the number of a file would match a title in another script.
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
