//! Data shaped for the views of the page.

mod bundles;
mod calls;
mod compare;
mod file_facts;
mod graph;
mod matrix;
mod since_baseline;
mod standings;

pub use bundles::Bundle;
pub use compare::{Comparison, compare};
pub use file_facts::{FileFacts, file_facts};
pub use graph::{Graph, GraphRequest, graph};
pub use matrix::{Grid, Slice, grid, unfolded};
pub use since_baseline::{SinceBaseline, since_baseline};
pub use standings::{StandingColumns, Standings, standings};

#[cfg(test)]
mod tests;
