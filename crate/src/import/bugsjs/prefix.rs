//! Finds where two texts first differ.

use wide::u8x16;

/// Bytes in a SIMD register.
const LANE: usize = 16;
/// Registers compared between branches.
const STRIDE: usize = 4;

/// How many bytes `a` and `b` share at their start.
#[inline(never)]
pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let length = a.len().min(b.len());
    let strides = |bytes| <[u8]>::as_chunks::<LANE>(bytes).0.as_chunks::<STRIDE>().0;
    let mut same = 0;
    for (left, right) in strides(a).iter().zip(strides(b)) {
        let [w, x, y, z] = [0, 1, 2, 3].map(|at| u8x16::new(left[at]).simd_eq(u8x16::new(right[at])));
        if !(w & x & y & z).all() {
            let mask = |lane: u8x16, at: usize| u64::from(lane.to_bitmask()) << (at * LANE);
            return same + (mask(w, 0) | mask(x, 1) | mask(y, 2) | mask(z, 3)).trailing_ones() as usize;
        }
        same += STRIDE * LANE;
    }
    (same..length).find(|&at| a[at] != b[at]).unwrap_or(length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_difference_or_an_end_anywhere() {
        let text = [b'x'; 150];
        for at in 0..text.len() {
            let mut other = text;
            other[at] = b'y';
            assert_eq!((common_prefix(&text, &other), common_prefix(&text, &text[..at])), (at, at));
        }
    }
}
