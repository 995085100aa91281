//! The fast path for gzip: a small file with one member, inflated in one step with no allocation.

use faultlens_simd::Checksummer;
use zlib_rs::{Inflate, InflateFlush, Status};

use super::scratch::HEAD_BYTES;

const HEADER_BYTES: usize = 10;
const NAMED: u8 = 0x08;
const WINDOW_BITS: u8 = 15;
const MOST_BYTES: usize = HEAD_BYTES - 1;

pub struct SmallGzip {
    inflater: Inflate,
    checksummer: Checksummer,
}

impl Default for SmallGzip {
    fn default() -> Self {
        Self { inflater: Inflate::new(false, WINDOW_BITS), checksummer: Checksummer::default() }
    }
}

impl SmallGzip {
    /// The size that a whole gzip file claims to unpack to, if that is small.
    pub fn size_of(packed: &[u8]) -> Option<usize> {
        Some(u32::from_le_bytes(*packed.last_chunk()?) as usize).filter(|&size| size <= MOST_BYTES)
    }

    /// Fills `output` exactly. Gives nothing on any surprise, damage included: the general decoder then decides.
    pub fn inflate(&mut self, packed: &[u8], output: &mut [u8]) -> Option<()> {
        let (header, rest) = packed.split_first_chunk::<HEADER_BYTES>()?;
        let (rest, [checksum @ .., _, _, _, _]) = rest.split_last_chunk::<8>()?;
        let deflated = match header {
            [0x1f, 0x8b, 8, 0, ..] => rest,
            [0x1f, 0x8b, 8, NAMED, ..] => &rest[memchr::memchr(0, rest)? + 1..],
            _ => return None,
        };
        self.inflater.reset(false);
        let status = self.inflater.decompress(deflated, output, InflateFlush::Finish).ok()?;
        let is_exact = (self.inflater.total_in(), self.inflater.total_out())
            == (deflated.len() as u64, output.len() as u64);
        (status == Status::StreamEnd
            && is_exact
            && self.checksummer.crc32(output) == u32::from_le_bytes(*checksum))
        .then_some(())
    }
}
