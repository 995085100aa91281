//! Tests tend to be named after the code that they are about, and errors to quote it.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::factor::{Factor, ln};
use crate::evidence::candidates::{Candidate, CandidateKind};
use crate::evidence::facts::Facts;
use crate::evidence::words::{is_filler, stem, words};
use crate::run::LayerKind::Functions;
use crate::run::Test;
use crate::source::paths::file_name;
use crate::wording::examples;

/// Bounds the work on minified code and on errors that print whole objects.
const MOST_WORDS: usize = 100;

pub fn measure<'a>(facts: &'a Facts<'a>) -> Vec<Factor<'a>> {
    let (mut wanted, tests) = (FxHashMap::<String, f64>::default(), facts.sample().count() as f64);
    for test in facts.sample() {
        stems_of(test).into_iter().for_each(|stem| *wanted.entry(stem).or_default() += 1.0 / tests);
    }
    let name = |it: &Candidate<'a>| it.function.map(|id| facts.code.element(Functions, id).name.as_str());
    let code = |it: &Candidate<'a>| {
        let lines = it.lines();
        if it.kind == CandidateKind::Function {
            Vec::new()
        } else {
            facts.code.lines(it.path, *lines.start(), *lines.end())
        }
    };
    vec![
        shared(("path-words", "Words of the path"), "its path", facts, &wanted, |it| {
            vec![without_extension(it.path)]
        }),
        shared(("name-words", "Words of the name"), "the function's name", facts, &wanted, |it| {
            Vec::from_iter(name(it))
        }),
        shared(("code-words", "Words of the code"), "the code", facts, &wanted, code),
    ]
}

fn stems_of(test: &Test) -> FxHashSet<String> {
    let file = without_extension(file_name(test.file.as_deref().unwrap_or_default()));
    let error = test.error.iter().map(|error| error.message.as_str());
    let texts = [test.name.as_str(), file].into_iter().chain(error);
    texts.flat_map(|text| words(text).take(MOST_WORDS)).filter(|word| !is_filler(word)).map(stem).collect()
}

fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(start, _)| start)
}

/// A word counts by the share of the failing tests that have it, and by how few candidates do.
fn shared<'a>(
    names: (&'static str, &'static str),
    what: &'static str,
    facts: &'a Facts<'a>,
    wanted: &FxHashMap<String, f64>,
    texts: impl Fn(&Candidate<'a>) -> Vec<&'a str>,
) -> Factor<'a> {
    let mut by_text: FxHashMap<&str, Vec<(&str, &str)>> = FxHashMap::default();
    let mut matches_in = |text: &'a str| {
        let found = || {
            words(text)
                .take(MOST_WORDS)
                .filter_map(|word| Some((word, wanted.get_key_value(&stem(word))?.0.as_str())))
        };
        by_text.entry(text).or_insert_with(|| found().collect()).clone()
    };
    let matches = facts
        .candidates()
        .iter()
        .map(|it| texts(it).into_iter().flat_map(&mut matches_in).unique_by(|it| it.1).collect_vec())
        .collect_vec();
    let having = matches.iter().flatten().map(|(_, stem)| *stem).counts();
    let worth = |stem: &str| wanted[stem] * ln(matches.len() as f64 / having[stem] as f64);
    let found = matches.iter().map(|own| {
        let telling = own
            .iter()
            .filter(|(_, stem)| worth(stem) > 0.0)
            .sorted_by(|a, b| worth(b.1).total_cmp(&worth(a.1)));
        let (words, worths): (Vec<_>, Vec<_>) = telling.map(|&(word, stem)| (word, worth(stem))).unzip();
        (!words.is_empty()).then(|| (words, worths.iter().sum::<f64>()))
    });
    let tests = if facts.failing.len() == 1 { "the failing test" } else { "the failing tests" };
    Factor::new(
        names,
        found,
        |(_, worth)| ln(1.0 + worth),
        move |(words, _), _| format!("{what} shares {} with {tests}.", examples(words.iter().take(3))),
    )
}
