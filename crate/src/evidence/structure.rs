//! Signals from how the code is built: its parts and the code beside it. They need a run that knows
//! its statements, so that a bare matrix ranks exactly as under Ochiai.

use rustc_hash::FxHashMap;

use super::{Evidence, Gathered};
use crate::case::{Coverage, Weights};
use crate::run::LayerKind::{Functions, Statements};
use crate::run::{ElementId, Level};

pub fn knows_statements(coverage: &Coverage<'_>) -> bool {
    let run = coverage.run();
    !run.layers[Statements].elements.is_empty()
        || run.layers[Functions].elements.iter().any(|function| function.statements.is_some())
}

/// The element with the highest Ochiai score for each key. The first wins a tie.
pub fn best_by<K: Eq + std::hash::Hash>(
    coverage: &Coverage<'_>,
    key: impl Fn(ElementId) -> Option<K>,
) -> FxHashMap<K, ElementId> {
    let mut best = FxHashMap::default();
    for element in coverage.included().filter(|&element| coverage.value(element) > 0.0) {
        let Some(key) = key(element) else { continue };
        let held = best.entry(key).or_insert(element);
        if coverage.value(element) > coverage.value(*held) {
            *held = element;
        }
    }
    best
}

/// A fault is often beside the code that only failing tests reach: in its caller, say, in the same file.
struct BestInFile<'a> {
    coverage: Coverage<'a>,
    best: FxHashMap<&'a str, ElementId>,
}

pub fn best_in_file<'a>(_: &'a crate::case::Analysis, coverage: Coverage<'a>) -> Gathered<'a> {
    if coverage.level() == Level::File || !knows_statements(&coverage) {
        return None;
    }
    let best = best_by(&coverage, |element| coverage.elements()[element as usize].file.as_deref());
    Some(Box::new(BestInFile { coverage, best }))
}

impl BestInFile<'_> {
    fn better(&self, element: ElementId) -> Option<ElementId> {
        let best = self.best.get(self.coverage.elements()[element as usize].path()).copied();
        best.filter(|&best| self.coverage.value(best) > self.coverage.value(element))
    }
}

impl Evidence for BestInFile<'_> {
    fn value(&self, element: ElementId) -> f64 {
        self.coverage.value(self.better(element).unwrap_or(element))
    }

    fn text(&self, element: ElementId) -> String {
        match self.better(element) {
            Some(best) => format!("in the same file, {}", part_in_words(&self.coverage, best)),
            None => "nothing in its file follows the failures more closely".into(),
        }
    }

    fn stands_out(&self, _: ElementId) -> bool {
        false
    }
}

/// A function that every test runs may have a branch that only the failing ones take. Likewise a file.
struct BestPart<'a> {
    wholes: Coverage<'a>,
    parts: Coverage<'a>,
    best: FxHashMap<ElementId, ElementId>,
}

pub fn best_part<'a>(analysis: &'a crate::case::Analysis, wholes: Coverage<'a>) -> Gathered<'a> {
    let level = match wholes.level() {
        Level::Function => Level::Statement,
        Level::File if knows_statements(&wholes) => Level::Function,
        _ => return None,
    };
    let parts = analysis.coverage(level, Weights::Calls).ok()?;
    let best = best_by(&parts, |part| match level {
        Level::Function => analysis.file_of(part),
        _ => parts.elements()[part as usize].parent,
    });
    Some(Box::new(BestPart { wholes, parts, best }))
}

impl Evidence for BestPart<'_> {
    fn value(&self, element: ElementId) -> f64 {
        self.best.get(&element).map_or(self.wholes.value(element), |&part| self.parts.value(part))
    }

    fn text(&self, element: ElementId) -> String {
        match self.best.get(&element) {
            Some(&part) => part_in_words(&self.parts, part),
            None => format!("failing tests run no {} of its own", self.parts.level()),
        }
    }

    fn stands_out(&self, element: ElementId) -> bool {
        self.value(element) > self.wholes.value(element)
    }
}

fn part_in_words(coverage: &Coverage<'_>, id: ElementId) -> String {
    let part = &coverage.elements()[id as usize];
    let subject = match (coverage.level(), part.line) {
        (Level::Statement, Some(line)) => format!("line {line}"),
        (_, Some(line)) => format!("{} (line {line})", part.name),
        (_, None) => part.name.clone(),
    };
    format!("{subject} is run by {}", coverage.hits(id).in_words())
}
