//! Bytes that are read in ranges, so that a large archive is never in memory.

use std::cell::{Cell, RefCell};
use std::io::{self, Read};
use std::rc::Rc;

/// Each read of a dropped file is a round trip to the browser, so reads are few and large.
const WINDOW_BYTES: u64 = 1 << 20;
const LARGEST_WINDOW_BYTES: u64 = 4 << 20;

/// A file, a `Blob` or a buffer.
pub trait Source {
    fn size(&self) -> u64;

    /// Reads from `offset` and says how many bytes were read: 0 only at the end.
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize>;
}

impl Source for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let mut rest = usize::try_from(offset).ok().and_then(|offset| self.get(offset..)).unwrap_or_default();
        rest.read(buffer)
    }
}

/// Reads a source from start to end.
pub fn reader(source: &dyn Source) -> impl Read + '_ {
    struct Sequential<'a>(&'a dyn Source, u64);
    impl Read for Sequential<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let read = self.0.read_at(buffer, self.1)?;
            self.1 += read as u64;
            Ok(read)
        }
    }
    Sequential(source, 0).take(source.size())
}

/// Serves the many small reads of a zip reader from one window that slides over the source.
pub struct Windowed {
    source: Rc<dyn Source>,
    window: RefCell<(u64, Vec<u8>)>,
    expected: Cell<Option<u64>>,
}

impl Windowed {
    pub fn new(source: Rc<dyn Source>) -> Self {
        Self { source, window: RefCell::default(), expected: Cell::default() }
    }

    /// Makes the next window this long, so that it holds no bytes that another thread will read.
    pub fn expect(&self, bytes: u64) {
        self.expected.set(Some(bytes.min(LARGEST_WINDOW_BYTES)));
    }
}

impl rawzip::ReaderAt for Windowed {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let (start, bytes) = &mut *self.window.borrow_mut();
        if offset < *start || offset - *start >= bytes.size() {
            *start = offset;
            let wanted = self.expected.take().unwrap_or(WINDOW_BYTES);
            bytes.resize(self.source.size().saturating_sub(offset).min(wanted) as usize, 0);
            let read = if bytes.is_empty() { Ok(0) } else { self.source.read_at(bytes, offset) };
            bytes.truncate(*read.as_ref().unwrap_or(&0));
            read?;
        }
        Source::read_at(bytes, buffer, offset - *start)
    }
}
