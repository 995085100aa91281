//! The files that the user gave, and the parts of them that can be read on their own.

use std::io::{self, Read};
use std::rc::Rc;

use super::error::UnpackError;
use super::source::{self, Source};
use super::zip;

/// Smaller archives are not worth splitting between threads, so they are not opened just to be listed.
const LISTED_FROM_BYTES: u64 = 256 << 10;
/// Enough for what a zip stores around a member, apart from its name.
const MEMBER_HEADER_BYTES: u64 = 100;

/// A file as the user gave it.
pub struct Input {
    /// Its name, with the folders that it was dropped in, joined by forward slashes.
    pub path: String,
    pub source: Rc<dyn Source>,
    /// Where files disagree, the higher order wins. Those of one folder or one drop share theirs.
    pub order: u32,
}

/// The smallest thing that can be read on its own: an input, or a member of a zip.
pub struct Entry {
    /// A member's path continues its archive's.
    pub path: String,
    /// Its size as stored.
    pub size: u64,
    /// The `order` of the input that it came from.
    pub order: u32,
    pub(super) origin: Origin,
}

pub(super) enum Origin {
    Input(Rc<dyn Source>),
    Member(zip::Member),
}

impl Input {
    /// An input held in memory.
    pub fn from_bytes(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), source: Rc::new(bytes.into()), order: 0 }
    }

    /// The members of a large zip; otherwise the input itself.
    pub fn into_entries(self) -> Result<Vec<Entry>, UnpackError> {
        let (size, mut magic) = (self.source.size(), [0; 4]);
        if size >= LISTED_FROM_BYTES {
            self.source.read_at(&mut magic, 0).map_err(|cause| UnpackError::unreadable(&self.path, cause))?;
        }
        if zip::is_archive(&self.path, &magic) {
            return Entry::in_zip(&self.path, self.source, self.order);
        }
        Ok(vec![Entry { path: self.path, size, order: self.order, origin: Origin::Input(self.source) }])
    }
}

impl Entry {
    /// Announces that these entries are read next, so that adjacent members of a zip are fetched in one read.
    pub fn prefetch(entries: &[Self]) {
        if let [Self { origin: Origin::Member(first), .. }, ..] = entries {
            let stored =
                |entry: &Self| entry.size.saturating_add(entry.path.len() as u64 + MEMBER_HEADER_BYTES);
            first.expect(entries.iter().map(stored).fold(0, u64::saturating_add));
        }
    }

    pub(super) fn in_zip(path: &str, source: Rc<dyn Source>, order: u32) -> Result<Vec<Self>, UnpackError> {
        let entry = |(path, size, member)| Self { path, size, order, origin: Origin::Member(member) };
        Ok(zip::members(path, source)?.into_iter().map(entry).collect())
    }

    pub(super) fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        match &self.origin {
            Origin::Input(source) => Ok(Box::new(source::reader(&**source))),
            Origin::Member(member) => member.open(),
        }
    }
}
