//! A bug of the BugsJS benchmark: its files, and how they make a run.

mod bug;
mod counters;
mod files;
mod functions;
mod prefix;
mod revision;
mod template;

pub use bug::assemble;
pub use counters::{COUNTERS, CounterReader, Layouts};
pub use files::*;
pub use revision::{Revision, remove_unneeded};

#[cfg(test)]
mod tests;
