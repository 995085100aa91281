//! The fast path for gzip: a small file with one member, inflated in one step with no allocation.

use zlib_rs::{Inflate, InflateFlush, Status};

use super::checksum::Checksummer;
use super::scratch::{HEAD_BYTES, Scratch};

const HEADER_BYTES: usize = 10;
const NAMED: u8 = 0x08;
const WINDOW_BITS: u8 = 15;

#[derive(Default)]
pub struct SmallGzip {
    inflater: Option<Inflate>,
    checksummer: Checksummer,
}

impl SmallGzip {
    /// Gives nothing for a large, unusual or damaged file, which is left to the general decoder.
    pub fn inflate<'a>(&mut self, packed: &[u8], scratch: &'a mut Scratch) -> Option<&'a [u8]> {
        let (header, rest) = packed.split_first_chunk::<HEADER_BYTES>()?;
        let (rest, size) = rest.split_last_chunk()?;
        let (rest, checksum) = rest.split_last_chunk()?;
        let deflated = match header {
            [0x1f, 0x8b, 8, 0, ..] => rest,
            [0x1f, 0x8b, 8, NAMED, ..] => &rest[memchr::memchr(0, rest)? + 1..],
            _ => return None,
        };
        let output =
            scratch.room(Some(u32::from_le_bytes(*size) as usize).filter(|&size| size < HEAD_BYTES)?);
        let inflater = self.inflater.get_or_insert_with(|| Inflate::new(false, WINDOW_BITS));
        inflater.reset(false);
        let is_whole = inflater.decompress(deflated, output, InflateFlush::Finish).ok()? == Status::StreamEnd
            && (inflater.total_in(), inflater.total_out()) == (deflated.len() as u64, output.len() as u64);
        (is_whole && self.checksummer.crc32(output) == u32::from_le_bytes(*checksum)).then_some(output)
    }
}
