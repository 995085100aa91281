//! Closed itemsets at minimum support 1, by LCM (Uno, Kiyomi and Arimura 2004): each closed set is reached
//! from exactly one parent, by an extension that leaves the items before the added one unchanged.

use rustc_hash::FxHashMap;

use crate::run::ElementId;

type Itemset = Vec<ElementId>;

/// The non-empty closed itemsets of sorted transactions, or nothing if there are more than `most`.
pub fn closed_itemsets(transactions: &[Itemset], most: usize) -> Option<Vec<Itemset>> {
    let all: Vec<_> = transactions.iter().collect();
    let root = closure(&all, 0);
    let mut found: Vec<_> = Some(root.clone()).filter(|root| !root.is_empty()).into_iter().collect();
    // Each entry is a closed set, the item that was added to reach it, and the transactions that contain it.
    let mut pending = vec![(root, None, all)];
    while let Some((itemset, last_added, containing)) = pending.pop() {
        let mut by_item: FxHashMap<ElementId, Vec<&Itemset>> = FxHashMap::default();
        for transaction in containing {
            let later = transaction.iter().filter(|&&item| Some(item) > last_added);
            later.for_each(|&item| by_item.entry(item).or_default().push(transaction));
        }
        for (item, containing) in by_item {
            let Err(items_before) = itemset.binary_search(&item) else { continue };
            let extended = closure(&containing, itemset.len() + 1);
            if extended[items_before] == item {
                found.push(extended.clone());
                pending.push((extended, Some(item), containing));
            }
        }
        if found.len() > most {
            return None;
        }
    }
    Some(found)
}

/// The items common to all transactions, of which there are known to be at least `least`.
fn closure(transactions: &[&Itemset], least: usize) -> Itemset {
    let mut common = transactions.first().map(|&first| first.clone()).unwrap_or_default();
    for transaction in transactions.iter().skip(1) {
        if common.len() == least {
            break;
        }
        common.retain(|item| transaction.binary_search(item).is_ok());
    }
    common
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use std::collections::BTreeSet;

    use itertools::Itertools;
    use proptest::collection::{btree_set, vec};
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// By the definition: a set that occurs, and whose support every added item lowers.
    fn brute_force(transactions: &[BTreeSet<ElementId>]) -> Vec<Itemset> {
        let support = |items: &[ElementId]| {
            transactions.iter().filter(|t| items.iter().all(|item| t.contains(item))).count()
        };
        let is_closed = |items: &Itemset| {
            (0..7).all(|item| {
                items.contains(&item) || support(&[&items[..], &[item]].concat()) < support(items)
            })
        };
        (0..7)
            .powerset()
            .filter(|items| !items.is_empty() && support(items) > 0 && is_closed(items))
            .sorted()
            .collect()
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn agrees_with_brute_force_up_to_the_cap(transactions in vec(btree_set(0..7u32, 0..7), 0..9)) {
            let expected = brute_force(&transactions);
            let transactions: Vec<Itemset> = transactions.into_iter().map(Vec::from_iter).collect();
            let mined = closed_itemsets(&transactions, expected.len()).unwrap();
            prop_assert_eq!(&mined.into_iter().sorted().collect_vec(), &expected);
            if let Some(too_few) = expected.len().checked_sub(1) {
                prop_assert_eq!(closed_itemsets(&transactions, too_few), None);
            }
        }
    }
}
