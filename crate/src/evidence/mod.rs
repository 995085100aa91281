//! faultlens's own judgement. Each signal measures every candidate, and one table of weights turns the
//! measures into probabilities.

mod candidates;
mod code;
mod combined;
#[cfg(test)]
pub(crate) mod example;
mod facts;
pub mod groups;
mod model;
mod nearest;
mod signals;
mod titles;
mod trace;
mod weights;
mod words;

pub use candidates::{Candidate, CandidateKind};
pub use code::Code;
pub use combined::CombinedScorer;
pub use facts::Facts;
pub use model::{Model, Reason};
pub use nearest::nearest_passing;
pub use weights::{FactorWeights, definition};

#[cfg(test)]
mod tests;
