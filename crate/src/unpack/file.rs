//! A plain file, after any zip, gzip or tar around it has been opened.

use std::borrow::Cow;
use std::io::{self, BufReader, Read};

use super::error::UnpackError;
use super::scratch::HEAD_BYTES;
use crate::limits::Limit;

/// Starts reading a file, as often as asked.
pub(super) type Open<'a> = &'a dyn Fn() -> io::Result<Box<dyn Read + 'a>>;

/// How deeply a file is nested. Gzip has its own count, so a tar.gz counts as one archive.
#[derive(Clone, Copy, Default)]
pub(super) struct Nesting {
    pub archives: u64,
    pub gzips: u64,
    pub container: Option<&'static str>,
}

impl Nesting {
    pub fn inside_archive(self, container: &'static str) -> Self {
        Self { archives: self.archives + 1, gzips: 0, container: Some(container) }
    }
}

/// A file whose start is in memory. The rest is read on request.
#[derive(Clone, Copy)]
pub struct File<'a> {
    /// Its path, through any archives.
    pub path: &'a str,
    /// The first 16 MiB, which for most files is the whole file.
    pub head: &'a [u8],
    pub(super) nesting: Nesting,
    pub(super) open: Open<'a>,
}

impl<'a> File<'a> {
    /// Whether [`Self::head`] is the whole file.
    pub fn is_whole(&self) -> bool {
        self.head.len() < HEAD_BYTES
    }

    /// Reads the file as a stream, with no limit on its size.
    pub fn reader(&self) -> Result<impl io::BufRead + use<'a>, UnpackError> {
        Ok(BufReader::with_capacity(1 << 16, self.reopen().map_err(|cause| self.failed(cause))?))
    }

    /// The whole file. A large one is measured first, so that refusing a bomb takes no memory.
    pub fn bytes(&self) -> Result<Cow<'a, [u8]>, UnpackError> {
        if self.is_whole() {
            return Ok(Cow::Borrowed(self.head));
        }
        let size = self.drain(self.reader()?)?;
        self.read_exactly(self.reader()?, size).map(Cow::Owned)
    }

    /// The error for a stream from [`Self::reader`] that failed.
    pub fn failed(&self, cause: impl ToString) -> UnpackError {
        match self.nesting.container {
            Some(container) => UnpackError::corrupt(self.path, container, cause),
            None => UnpackError::unreadable(self.path, cause),
        }
    }

    pub(super) fn reopen(&self) -> io::Result<Box<dyn Read + 'a>> {
        if self.is_whole() { Ok(Box::new(self.head)) } else { (self.open)() }
    }

    /// Reads to the end, which is where checksums are verified, and gives the length.
    pub(super) fn drain(&self, reader: impl Read) -> Result<u64, UnpackError> {
        let size = io::copy(&mut reader.take(Limit::FileBytes.most() + 1), &mut io::sink());
        let size = size.map_err(|cause| self.failed(cause))?;
        Limit::FileBytes.check(size).map_err(|limit| UnpackError::over(self.path, limit))?;
        Ok(size)
    }

    pub(super) fn read_exactly(&self, mut reader: impl Read, size: u64) -> Result<Vec<u8>, UnpackError> {
        Limit::FileBytes.check(size).map_err(|limit| UnpackError::over(self.path, limit))?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size as usize).map_err(|limit| UnpackError::over(self.path, limit))?;
        bytes.resize(size as usize, 0);
        reader.read_exact(&mut bytes).map_err(|cause| self.failed(cause))?;
        Ok(bytes)
    }
}
