//! faultlens's own format: its schema, its reader and its writer. docs/run-file.md describes it.

mod bounded;
mod count;
mod counts;
mod read;
mod schema;
mod write;

pub use count::Count;
pub use read::{RunFileError, read, read_quickly};
pub use schema::{ErrorRecord, FORMAT_NAME};
pub use write::{Contents, gzipped, plain};
