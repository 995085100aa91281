//! The kinds of evidence. Each gives some factors, or none if the case lacks its data.

mod arms;
mod change;
mod coverage;
mod experiments;
mod factor;
mod hidden_error;
mod order;
mod origin;
mod shape;
mod shared_words;
mod stack_trace;
mod topic;

pub use factor::{Factor, Finding};

use super::facts::Facts;

type Signal = for<'a> fn(&'a Facts<'a>) -> Vec<Factor<'a>>;

/// Each signal with the kind of reason that it gives.
const SIGNALS: [(&str, Signal); 11] = [
    ("coverage", coverage::measure),
    ("branch", arms::measure),
    ("trace", stack_trace::measure),
    ("hidden-error", hidden_error::measure),
    ("order", order::measure),
    ("words", shared_words::measure),
    ("topic", topic::measure),
    ("shape", shape::measure),
    ("origin", origin::measure),
    ("change", change::measure),
    ("experiment", experiments::measure),
];

/// Whether a kind of evidence points at a line by itself. The others only compare the lines that ran.
pub fn is_direct(kind: &str) -> bool {
    ["branch", "trace", "hidden-error", "change", "experiment"].contains(&kind)
}

/// Every factor that the case has data for, with its kind.
pub fn measure<'a>(facts: &'a Facts<'a>) -> impl Iterator<Item = (&'static str, Factor<'a>)> {
    SIGNALS.into_iter().flat_map(|(kind, signal)| signal(facts).into_iter().map(move |factor| (kind, factor)))
}
