//! Opens zip, gzip and tar, however nested, and hands over the plain files inside one at a time.

mod checksum;
mod entry;
mod error;
mod file;
mod scratch;
mod small_gzip;
mod source;
mod walk;
mod zip;

pub use entry::{Entry, Input};
pub use error::UnpackError;
pub use file::File;
pub use source::{Source, reader as sequential};
pub use walk::{Unpacker, Visitor};

#[cfg(test)]
mod tests;
