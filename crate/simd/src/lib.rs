//! The two loops that every unpacked byte goes through. They are a crate of their own so that they are optimised
//! for speed even where the rest of the engine is optimised for size.

mod checksum;
mod prefix;

pub use checksum::Checksummer;
pub use prefix::common_prefix;

/// Bytes in a SIMD register.
const LANE: usize = 16;
