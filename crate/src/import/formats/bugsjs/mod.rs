//! The files of a BugsJS bug.

mod counters;
mod maps;
mod metrics;
mod template;
mod titles;
mod variant;

use serde::{Deserialize, Serialize};

pub use counters::{COUNTERS, CounterReader, Counters, Layout, Layouts, START_UP};
pub use maps::{MAPS, MappedFunction};
pub use metrics::{Extent, METRICS};
pub use titles::{TITLES, test_number};
pub use variant::{UNNEEDED, Variant, remove_unneeded};

/// What one of a bug's files holds.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    /// `test_cov/test_N.json`
    Test(Counters),
    /// `init.json`
    StartUp(Counters),
    /// `maps.json`
    Maps(Vec<MappedFunction>),
    /// `testMap.json`
    Titles(Vec<(u32, String)>),
    /// A function table of `metrics.zip`
    Extents(Vec<Extent>),
}

#[cfg(test)]
mod tests;
