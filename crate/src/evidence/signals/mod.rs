//! The kinds of evidence. Each gives some factors, or none if the case lacks its data.

mod arms;
mod change;
mod coverage;
mod experiments;
mod factor;
mod order;
mod shape;
mod shared_words;
mod stack_trace;
mod topic;

pub use factor::{Factor, Finding};

use super::facts::Facts;

type Signal = for<'a> fn(&'a Facts<'a>) -> Vec<Factor<'a>>;

/// Each signal with the kind of reason that it gives.
const SIGNALS: [(&str, Signal); 9] = [
    ("coverage", coverage::measure),
    ("branch", arms::measure),
    ("trace", stack_trace::measure),
    ("order", order::measure),
    ("words", shared_words::measure),
    ("topic", topic::measure),
    ("shape", shape::measure),
    ("change", change::measure),
    ("experiment", experiments::measure),
];

/// Every factor that the case has data for, with its kind.
pub fn measure<'a>(facts: &'a Facts<'a>) -> impl Iterator<Item = (&'static str, Factor<'a>)> {
    SIGNALS.into_iter().flat_map(|(kind, signal)| signal(facts).into_iter().map(move |factor| (kind, factor)))
}
