//! Step 5 of ENFL: for each element m, the sum of |C(f) \ C(p)| / |C(f)| over failing tests f that cover m
//! and passing tests p that do not.
//!
//! Passing tests are taken a block at a time, one bit each. Adding up the "misses it" columns of f's elements
//! in binary, one bit plane per digit, gives |C(f) \ C(p)| for the whole block; masking the planes with m's
//! own column and counting bits gives m's sum. So the cost is the failing tests' matrix entries times the
//! passing tests over 64, times the number of digits.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::case::Coverage;
use crate::run::{ElementId, TestId};

const WORDS: usize = 16;

/// One bit for each passing test of a block.
type Column = [u64; WORDS];

pub fn pair_sums(coverage: &Coverage<'_>) -> Vec<f64> {
    let mut failing: IndexMap<Vec<ElementId>, u32, FxBuildHasher> = IndexMap::default();
    for &test in coverage.failing() {
        *failing.entry(coverage.row(test).elements().collect()).or_default() += 1;
    }
    let suspects: Vec<_> = failing.keys().flatten().copied().sorted_unstable().dedup().collect();
    // All other elements share one spare slot, which saves a branch per matrix entry.
    let mut slots = vec![suspects.len(); coverage.elements().len()];
    suspects.iter().enumerate().for_each(|(slot, &element)| slots[element as usize] = slot);

    let mut sums = vec![0.0; slots.len()];
    for block in coverage.passing().chunks(WORDS * 64) {
        let mut distinct: IndexSet<Column, FxBuildHasher> = IndexSet::default();
        let columns = missing_columns(coverage, block, &slots, suspects.len() + 1);
        let class_of: Vec<_> = columns.into_iter().map(|column| distinct.insert_full(column).0).collect();
        for (elements, &copies) in &failing {
            let class = |element: ElementId| class_of[slots[element as usize]];
            let totals = masked_totals(&distinct, elements.iter().map(|&element| class(element)));
            for &element in elements {
                let total = totals[class(element)] as f64 * f64::from(copies);
                sums[element as usize] += total / elements.len() as f64;
            }
        }
    }
    sums
}

/// For each slot, the tests of the block that miss its element.
fn missing_columns(coverage: &Coverage<'_>, block: &[TestId], slots: &[usize], count: usize) -> Vec<Column> {
    let mut columns = vec![[0; WORDS]; count];
    for (word, tests) in block.chunks(64).enumerate() {
        let mut missing = vec![u64::MAX >> (64 - tests.len()); count];
        for (bit, &test) in tests.iter().enumerate() {
            coverage.row(test).elements().for_each(|element| missing[slots[element as usize]] &= !(1 << bit));
        }
        columns.iter_mut().zip(missing).for_each(|(column, bits)| column[word] = bits);
    }
    columns
}

/// For each chosen column, the sum over its set bits of how many chosen columns have that bit.
fn masked_totals(columns: &IndexSet<Column, FxBuildHasher>, chosen: impl Iterator<Item = usize>) -> Vec<u64> {
    let mut copies = vec![0u32; columns.len()];
    chosen.for_each(|class| copies[class] += 1);
    let digits = u32::BITS - copies.iter().sum::<u32>().leading_zeros();
    let mut planes = vec![[0; WORDS]; digits as usize];
    for (column, &copies) in columns.iter().zip(&copies).filter(|(_, copies)| **copies > 0) {
        for digit in (0..=copies.ilog2()).filter(|digit| copies >> digit & 1 == 1) {
            add(&mut planes[digit as usize..], *column);
        }
    }
    let total = |column: &Column| {
        let overlap =
            |plane: &Column| plane.iter().zip(column).map(|(a, b)| (a & b).count_ones()).sum::<u32>();
        planes.iter().enumerate().map(|(digit, plane)| u64::from(overlap(plane)) << digit).sum()
    };
    columns.iter().zip(copies).map(|(column, copies)| if copies == 0 { 0 } else { total(column) }).collect()
}

/// Adds one to the counters at the set bits of `carry`.
fn add(planes: &mut [Column], mut carry: Column) {
    for plane in planes {
        for (bits, carry) in plane.iter_mut().zip(&mut carry) {
            (*bits, *carry) = (*bits ^ *carry, *bits & *carry);
        }
    }
}
