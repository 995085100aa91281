//! Opens zip, gzip and tar, however nested, and hands over the plain files inside one at a time.

mod error;
mod file;
mod scratch;
mod small_gzip;
mod source;
mod walk;
mod zip;

use std::io::Read;
use std::rc::Rc;

pub use error::UnpackError;
pub use file::File;
pub use source::Source;
pub use walk::{Unpacker, Visitor};

/// Smaller archives are not worth splitting between threads, so they are not opened just to be listed.
const LISTED_FROM_BYTES: u64 = 256 << 10;

/// A file as the user gave it.
pub struct Input {
    /// Its name, with the folders that it was dropped in, joined by forward slashes.
    pub path: String,
    /// Its bytes.
    pub source: Rc<dyn Source>,
}

/// The smallest thing that can be read on its own: an input, or a member of an input that is a zip.
pub struct Entry {
    /// A member's path continues its archive's.
    pub path: String,
    /// Its size as stored.
    pub size: u64,
    origin: Origin,
}

enum Origin {
    Input(Rc<dyn Source>),
    Member(zip::Member),
}

impl Input {
    /// An input held in memory.
    pub fn from_bytes(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), source: Rc::new(bytes.into()) }
    }

    /// The members of a large zip; otherwise the input itself.
    pub fn into_entries(self) -> Result<Vec<Entry>, UnpackError> {
        let size = self.source.size();
        let mut magic = [0; 4];
        if size >= LISTED_FROM_BYTES {
            let read = source::reader(&*self.source).read_exact(&mut magic);
            read.map_err(|cause| UnpackError::unreadable(&self.path, cause))?;
        }
        if zip::is_zip(&magic) {
            zip::members(&self.path, self.source)
        } else {
            Ok(vec![Entry { path: self.path, size, origin: Origin::Input(self.source) }])
        }
    }
}

impl Entry {
    fn open(&self) -> std::io::Result<Box<dyn Read + '_>> {
        match &self.origin {
            Origin::Input(source) => Ok(Box::new(source::reader(&**source))),
            Origin::Member(member) => member.open(),
        }
    }
}

#[cfg(test)]
mod tests;
