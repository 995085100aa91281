//! Turns files into a [`Case`].
//!
//! Each file is read on its own by one of the `formats`, which gives a piece. Pieces collect in a partial
//! run, and partial runs merge, whether they come from threads, drops or shards. `assemble` then puts the
//! pieces together, since most formats hold only a part of what a ranking needs.

mod assemble;
mod coverage;
mod decode;
mod error;
mod formats;
mod inventory;
mod junk;
mod loader;
mod nesting;
mod order;
mod partial;
mod reader;
mod results;
mod surrogates;
mod unrecognised;
mod warnings;

pub use decode::decode;
pub use error::ImportError;
pub(crate) use formats::label;
pub use inventory::{Finding, Inventory};
pub use loader::{Loaded, Loader};

use crate::case::Case;
use crate::unpack::Input;

/// Reads inputs on this thread.
pub fn load(inputs: Vec<Input>) -> Result<Case, ImportError> {
    let mut loader = Loader::new(inputs)?;
    (0..loader.batch_count()).try_for_each(|batch| loader.read_batch(batch))?;
    loader.finish().case
}
