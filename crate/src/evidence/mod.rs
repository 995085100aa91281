//! The default technique: Ochiai, multiplied by one factor for each other kind of evidence in the run.

mod call_stacks;
pub mod groups;
mod nearest;
mod size;
mod structure;
mod test_code;
mod titles;
mod trace;
mod words;

use itertools::Itertools;

pub use nearest::nearest_passing;

use crate::case::Analysis;
use crate::case::Coverage;
use crate::run::ElementId;
use crate::technique::{Scorer, Signal, Working};

/// What one signal found in a run.
trait Evidence {
    /// Finite, and above 0 for any element that a failing test runs.
    fn value(&self, element: ElementId) -> f64;

    /// That value in words.
    fn text(&self, element: ElementId) -> String;

    /// Whether it is worth a place in a one-line reason.
    fn stands_out(&self, element: ElementId) -> bool {
        self.value(element) > 1.0
    }
}

/// Nothing if the run lacks the data.
type Gathered<'a> = Option<Box<dyn Evidence + 'a>>;

struct Source {
    id: &'static str,
    name: &'static str,
    /// The power to which its values are raised. docs/accuracy.md says how these were chosen.
    weight: f64,
    gather: for<'a> fn(&'a Analysis, Coverage<'a>) -> Gathered<'a>,
}

const PART_WEIGHT: f64 = 4.0;

#[rustfmt::skip]
const SOURCES: [Source; 8] = [
    Source { id: "coverage", name: "Coverage", weight: 1.0, gather: |_, coverage| Some(Box::new(coverage)) },
    Source { id: "trace", name: "Stack trace", weight: 4.0, gather: trace::gather },
    Source { id: "part", name: "Most suspicious part", weight: PART_WEIGHT, gather: structure::best_part },
    Source { id: "stacks", name: "Call stacks", weight: 1.0, gather: call_stacks::gather },
    Source { id: "path", name: "Path in test titles", weight: 0.5, gather: titles::gather },
    Source { id: "file", name: "Its file", weight: 1.0, gather: structure::best_in_file },
    Source { id: "size", name: "Size", weight: 0.5, gather: size::gather },
    Source { id: "test", name: "Test code", weight: 1.0, gather: test_code::gather },
];

/// The score in symbols.
pub fn definition() -> String {
    let power = |source: &Source| match source.weight {
        1.0 => source.id.to_owned(),
        weight => format!("{}^{weight}", source.id),
    };
    SOURCES.iter().map(power).join(" * ")
}

/// Scores by all the evidence.
pub struct CombinedScorer<'a> {
    coverage: Coverage<'a>,
    signals: Vec<(&'static Source, Box<dyn Evidence + 'a>)>,
}

impl<'a> CombinedScorer<'a> {
    /// Gathers every signal.
    pub fn new(analysis: &'a Analysis, coverage: Coverage<'a>) -> Self {
        let signals =
            SOURCES.iter().filter_map(|source| Some((source, (source.gather)(analysis, coverage)?)));
        Self { coverage, signals: signals.collect() }
    }

    /// For an element that no failing test runs, coverage says it all.
    fn signals_for(&self, element: ElementId) -> &[(&'static Source, Box<dyn Evidence + 'a>)] {
        if self.coverage.hits(element).ef == 0 { &self.signals[..1] } else { &self.signals }
    }
}

impl Scorer for CombinedScorer<'_> {
    fn score(&self, element: ElementId) -> f64 {
        let signals = self.signals_for(element).iter();
        signals.map(|(source, evidence)| libm::pow(evidence.value(element), source.weight)).product()
    }

    fn working(&self, element: ElementId) -> Working {
        let signals = self.signals_for(element).iter().map(|(source, evidence)| {
            let (value, weight, text) = (evidence.value(element), source.weight, evidence.text(element));
            let factor = libm::pow(value, weight);
            Signal { id: source.id.into(), name: source.name.into(), value, weight, factor, text }
        });
        Working::Combined { signals: signals.collect() }
    }

    fn remarks(&self, element: ElementId) -> Vec<String> {
        let notable = self.signals_for(element).iter().filter(|(_, evidence)| evidence.stands_out(element));
        notable.map(|(_, evidence)| evidence.text(element)).collect()
    }
}

impl Evidence for Coverage<'_> {
    fn value(&self, element: ElementId) -> f64 {
        self.hits(element).ochiai()
    }

    fn text(&self, element: ElementId) -> String {
        format!("run by {}", self.hits(element).in_words())
    }
}
