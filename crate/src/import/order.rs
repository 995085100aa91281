//! One sort for all of the import. Each type and closure would otherwise add its own copy to the WebAssembly.

use std::cmp::Ordering;

/// The indexes `0..length` in the order that `compare` gives, equal ones as they were.
pub fn indexes(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..length).collect();
    order.sort_by(|&a, &b| compare(a, b));
    order
}

/// Sorts, and gives each item's former index.
pub fn sort<T>(items: &mut Vec<T>, compare: impl Fn(&T, &T) -> Ordering) -> Vec<usize> {
    let order = indexes(items.len(), &|a, b| compare(&items[a], &items[b]));
    let mut unsorted: Vec<Option<T>> = std::mem::take(items).into_iter().map(Some).collect();
    *items = order.iter().filter_map(|&index| unsorted[index].take()).collect();
    order
}
