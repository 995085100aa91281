//! Tests tend to be named after the code that they are about, and errors to quote it.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::factor::{Factor, ln};
use crate::evidence::candidates::{Candidate, CandidateKind};
use crate::evidence::facts::Facts;
use crate::evidence::words::{MOST_WORDS, identifiers, is_filler, stem, words};
use crate::run::LayerKind::Functions;
use crate::source::paths::file_name;
use crate::wording::examples;

/// The lines on each side whose words count too: a comment or a condition often names what a line does.
const AROUND: u32 = 2;

pub fn measure<'a>(facts: &'a Facts<'a>) -> Vec<Factor<'a>> {
    let title = facts.title_stems();
    let file = facts.stems(|test| Some(without_extension(file_name(test.file.as_ref()?))));
    let error = facts.stems(|test| Some(&test.error.as_ref()?.message));
    let assertion = facts.stems(|test| test.error.as_ref()?.assertion.as_deref());
    let mut any = title.clone();
    for (stem, share) in file.into_iter().chain(error) {
        let worth = any.entry(stem).or_default();
        *worth = worth.max(share);
    }

    let path = |it: &Candidate<'a>| vec![without_extension(it.path)];
    let name =
        |it: &Candidate<'a>| Vec::from_iter(it.function.map(|id| &*facts.code.element(Functions, id).name));
    let code = |it: &Candidate<'a>| match it.start.filter(|_| it.kind != CandidateKind::Function) {
        Some((line, _)) => {
            facts.code.lines(it.path, line.saturating_sub(AROUND).max(1), it.last_line.saturating_add(AROUND))
        }
        None => Vec::new(),
    };
    let (tests, titles) = match facts.failing.len() {
        1 => ("the failing test", "the failing test's title"),
        _ => ("the failing tests", "the failing tests' titles"),
    };
    vec![
        shared(("path-words", "Words of the path"), ("its path", tests), facts, &any, path).unspoken(),
        named_in_titles(
            shared(("name-words", "Words of the name"), ("the function's name", tests), facts, &any, name),
            facts,
        ),
        shared(("code-words", "Words of the code"), ("the code here", titles), facts, &title, code)
            .unspoken(),
        // What an assertion names is often only how it looks at the result.
        shared(
            ("asserted", "Named by the assertion"),
            ("the function's name", "the assertion"),
            facts,
            &assertion,
            name,
        )
        .unspoken(),
    ]
}

/// A reader agrees with shared words only where every title spells out the function's whole name.
fn named_in_titles<'a>(factor: Factor<'a>, facts: &'a Facts<'a>) -> Factor<'a> {
    const SHORTEST_NAME: usize = 4;
    let in_titles = facts.sample().map(|test| identifiers(&test.name).collect::<FxHashSet<_>>());
    let in_all = in_titles.reduce(|all, more| &all & &more).unwrap_or_default();
    let name_of = move |index: usize| {
        let name =
            facts.code.element(Functions, facts.candidates()[index].function?).name.rsplit('.').next()?;
        (name.len() >= SHORTEST_NAME && !is_filler(name) && in_all.contains(name)).then_some(name)
    };
    let factor = factor.spoken_where(|index| name_of(index).is_some());
    let titles = if facts.failing.len() == 1 {
        "The failing test's title names"
    } else {
        "The failing tests' titles name"
    };
    let finding = move |index, subject: &str| match name_of(index) {
        Some(name) => Some(format!("{titles} {name}.").into()),
        None => (factor.finding)(index, subject),
    };
    Factor { finding: Box::new(finding), ..factor }
}

fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(start, _)| start)
}

/// A wanted word counts the more, the fewer candidates have it.
fn shared<'a>(
    names: (&'static str, &'static str),
    (what, whom): (&'static str, &'static str),
    facts: &'a Facts<'a>,
    wanted: &BTreeMap<String, f64>,
    texts: impl Fn(&Candidate<'a>) -> Vec<&'a str>,
) -> Factor<'a> {
    let mut by_text: FxHashMap<&str, Vec<(&str, &str)>> = FxHashMap::default();
    let mut matches_in = |text: &'a str| {
        let found = || {
            words(if wanted.is_empty() { "" } else { text })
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
    Factor::new(
        names,
        found,
        |(_, worth)| ln(1.0 + worth),
        move |(words, _), _| format!("{what} shares {} with {whom}.", examples(words.iter().take(3))),
    )
}
