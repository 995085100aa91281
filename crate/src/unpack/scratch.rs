//! A buffer that file after file is read into, without allocating or clearing it again.

use std::io::{self, Read};

const FIRST_BYTES: usize = 256 << 10;

/// More of a file than this is read only once it is known to be within the limit.
pub const HEAD_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Scratch {
    bytes: Vec<u8>,
}

impl Scratch {
    /// Room for exactly `size` bytes.
    pub fn room(&mut self, size: usize) -> &mut [u8] {
        if self.bytes.len() < size {
            self.bytes = vec![0; size.next_power_of_two()];
        }
        &mut self.bytes[..size]
    }

    /// Reads to the end, or [`HEAD_BYTES`] if that comes first.
    pub fn fill(&mut self, reader: &mut dyn Read) -> io::Result<&[u8]> {
        let mut filled = 0;
        while filled < HEAD_BYTES {
            if filled == self.bytes.len() {
                let mut larger = vec![0; (filled * 8).clamp(FIRST_BYTES, HEAD_BYTES)];
                larger[..filled].copy_from_slice(&self.bytes);
                self.bytes = larger;
            }
            match reader.read(&mut self.bytes[filled..])? {
                0 => break,
                read => filled += read,
            }
        }
        Ok(&self.bytes[..filled])
    }
}
