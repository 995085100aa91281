//! Istanbul's objects of counters and places, checked against the limits while they are read.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::limits::Limit;

/// An object whose keys are numbers.
pub struct ById<T>(pub Vec<(u32, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for ById<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ByIdVisitor(PhantomData))
    }
}

struct ByIdVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ByIdVisitor<T> {
    type Value = ById<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with numbers as keys")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<ById<T>, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = map.next_entry()? {
            entries.push(entry);
            Limit::Elements.check(entries.len() as u64).map_err(A::Error::custom)?;
        }
        Ok(ById(entries))
    }
}

/// A count, or the sum of a branch's counts. Faulty merges leave negative ones and NaN, which JSON writes as
/// null: those are unknown.
pub struct Counter(pub Option<u64>);

impl<'de> Deserialize<'de> for Counter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CounterVisitor).map(Self)
    }
}

struct CounterVisitor;

impl<'de> Visitor<'de> for CounterVisitor {
    type Value = Option<u64>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a count")
    }

    fn visit_u64<E>(self, count: u64) -> Result<Self::Value, E> {
        Ok(Some(count))
    }

    fn visit_i64<E>(self, count: i64) -> Result<Self::Value, E> {
        Ok(count.try_into().ok())
    }

    fn visit_f64<E>(self, count: f64) -> Result<Self::Value, E> {
        Ok((count >= 0.0 && count.fract() == 0.0).then_some(count as u64))
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut counts: A) -> Result<Self::Value, A::Error> {
        let mut sum = Some(0_u64);
        while let Some(Counter(count)) = counts.next_element()? {
            sum = sum.zip(count).map(|(sum, count)| sum.saturating_add(count));
        }
        Ok(sum)
    }
}
