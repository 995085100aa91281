//! CRC-32 at the speed of XOR. WebAssembly has no carry-less multiplication, and with look-up tables alone
//! the checksum of well-packed JSON takes longer than inflating it.
//!
//! The CRC-32 polynomial divides x^300 + x^155 + x^117 + x^89 + 1, and so, squaring six times, the same with
//! 64-bit words for bits. Subtracting that multiple clears a word by XORing it into four later ones, and leaves
//! the remainder unchanged. Only the last 300 words then need the tables.

use wide::u8x16;

/// Bytes in a SIMD register.
const LANE: usize = 16;
const WORD: usize = 8;
/// How far ahead, in bytes, a cleared word lands: 300 less each of the other exponents.
const DISTANCES: [usize; 4] = [145 * WORD, 183 * WORD, 211 * WORD, 300 * WORD];
const REACH: usize = DISTANCES[3];
/// Shorter than every distance, so that no byte of a block depends on another.
const BLOCK: usize = 1024;
/// Small enough to stay in the processor's first cache.
const SPAN: usize = 16 * BLOCK;

/// Computes checksums, reusing one buffer.
pub struct Checksummer {
    /// The last [`REACH`] bytes that were cleared, then room for a span more.
    cleared: Vec<u8>,
}

impl Default for Checksummer {
    fn default() -> Self {
        Self { cleared: vec![0; REACH + SPAN] }
    }
}

impl Checksummer {
    /// The checksum that gzip stores.
    #[inline(never)]
    pub fn crc32(&mut self, bytes: &[u8]) -> u32 {
        let (body, tail) = bytes.split_at(bytes.len().saturating_sub(REACH) / LANE * LANE);
        if body.is_empty() {
            return by_tables(0, bytes);
        }
        self.cleared[..REACH].fill(0);
        // CRC-32 starts from all ones, which is the same as inverting the first four bytes: these land on them.
        self.cleared[..4].fill(u8::MAX);
        for span in body.chunks(SPAN) {
            for (index, block) in span.chunks(BLOCK).enumerate() {
                let (earlier, later) = self.cleared.split_at_mut(index * BLOCK + REACH);
                gather(block, &earlier[index * BLOCK..], later);
            }
            self.cleared.copy_within(span.len()..span.len() + REACH, 0);
        }
        // The last `REACH` bytes receive XORs from earlier bytes, and are not cleared themselves.
        self.cleared[REACH..2 * REACH].fill(0);
        let mut remainder = [0; REACH];
        gather(&tail[..REACH], &self.cleared, &mut remainder);
        by_tables(by_tables(u32::MAX, &remainder), &tail[REACH..])
    }
}

/// XORs `bytes` with what lands on them from `cleared`, which starts [`REACH`] bytes before they do.
fn gather(bytes: &[u8], cleared: &[u8], output: &mut [u8]) {
    let bytes = bytes.as_chunks::<LANE>().0;
    let [a, b, c, d] =
        DISTANCES.map(|distance| &cleared[REACH - distance..].as_chunks::<LANE>().0[..bytes.len()]);
    for (at, output) in output.as_chunks_mut::<LANE>().0[..bytes.len()].iter_mut().enumerate() {
        let lane = |of: &[[u8; LANE]]| u8x16::new(of[at]);
        *output = (lane(bytes) ^ lane(a) ^ lane(b) ^ lane(c) ^ lane(d)).to_array();
    }
}

fn by_tables(so_far: u32, bytes: &[u8]) -> u32 {
    zlib_rs::crc32::crc32(so_far, bytes)
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(16))]

        #[test]
        fn equals_the_table_method(files in prop::collection::vec(prop::collection::vec(any::<u8>(), 0..40_000), 2)) {
            let mut checksummer = Checksummer::default();
            for bytes in files {
                prop_assert_eq!(checksummer.crc32(&bytes), by_tables(0, &bytes));
            }
        }
    }
}
