//! Zeller's delta debugging.

use itertools::Itertools;
use rustc_hash::FxHashSet;

pub struct Subset<T> {
    pub items: Vec<T>,
    /// Whether no single item can be dropped. If time ran out first, it is only the smallest subset so far.
    pub is_minimal: bool,
}

/// Given items that together have some effect, finds a subset that still has it. Put the likeliest items first.
pub async fn minimise<T: Clone>(
    items: &[T],
    has_effect: impl AsyncFn(&[T]) -> bool,
    go_on: impl Fn() -> bool,
) -> Subset<T> {
    let pick = |indices: &[usize]| indices.iter().map(|&index| items[index].clone()).collect_vec();
    let mut tried = FxHashSet::default();
    let (mut kept, mut count) = ((0..items.len()).collect_vec(), 2);
    'search: while kept.len() > 1 {
        let parts = (0..count).map(|part| (part, true)).chain((0..count).rev().map(|part| (part, false)));
        for (part, is_inside) in parts {
            let (from, to) = (part * kept.len() / count, (part + 1) * kept.len() / count);
            let subset =
                if is_inside { kept[from..to].to_vec() } else { [&kept[..from], &kept[to..]].concat() };
            if !tried.insert(subset.clone()) {
                continue;
            }
            if !go_on() {
                return Subset { items: pick(&kept), is_minimal: false };
            }
            if has_effect(&pick(&subset)).await {
                count = if is_inside { 2 } else { (count - 1).clamp(2, subset.len().max(2)) };
                kept = subset;
                continue 'search;
            }
        }
        if count >= kept.len() {
            break;
        }
        count = (2 * count).min(kept.len());
    }
    Subset { items: pick(&kept), is_minimal: true }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use std::task::{Context, Poll, Waker};

    use proptest::prelude::*;

    use super::*;

    fn finished<T>(work: impl Future<Output = T>) -> T {
        match std::pin::pin!(work).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => result,
            Poll::Pending => panic!("nothing here waits"),
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn exactly_the_needed_items_are_left(needed in proptest::sample::subsequence((0..40).collect_vec(), 1..5)) {
            let has_effect = async |subset: &[i32]| needed.iter().all(|item| subset.contains(item));
            let found = finished(minimise(&(0..40).collect_vec(), has_effect, || true));
            prop_assert_eq!((found.items, found.is_minimal), (needed.clone(), true));
        }
    }

    #[test]
    fn without_time_the_result_is_not_called_minimal() {
        let found = finished(minimise(&[1, 2, 3], async |_: &[i32]| true, || false));
        assert_eq!((found.items, found.is_minimal), (vec![1, 2, 3], false));
    }
}
