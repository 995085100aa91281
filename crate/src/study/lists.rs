//! Maps and sets kept in vectors. A study's are short, and each kind of tree, hash map or sort would add
//! several kilobytes to the page.

use serde::{Serialize, Serializer};

/// Values by technique id, in the study's order. It is written as an object.
#[derive(Debug, Clone, PartialEq)]
pub struct ByTechnique<T>(pub Vec<(String, T)>);

impl<T> ByTechnique<T> {
    pub fn get(&self, technique: &str) -> Option<&T> {
        self.0.iter().find(|(id, _)| id == technique).map(|(_, value)| value)
    }
}

impl<T> Default for ByTechnique<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Serialize> Serialize for ByTechnique<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(id, value)| (id, value)))
    }
}

/// The value for a key in a list that is in order of keys. It is added if it is not there.
pub fn slot<K: Ord, V: Default>(list: &mut Vec<(K, V)>, key: K) -> &mut V {
    let index = list.partition_point(|(other, _)| *other < key);
    if list.get(index).is_none_or(|(other, _)| *other != key) {
        list.insert(index, (key, V::default()));
    }
    &mut list[index].1
}

/// Each item once, in ascending order.
pub fn ascending<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut list = Vec::new();
    for item in items {
        slot::<T, ()>(&mut list, item);
    }
    list.into_iter().map(|(item, ())| item).collect()
}

/// Each item once, where it first occurs.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut list = Vec::new();
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
    list
}

#[cfg(test)]
impl<T> std::ops::Index<&str> for ByTechnique<T> {
    type Output = T;

    fn index(&self, technique: &str) -> &T {
        self.get(technique).unwrap()
    }
}
