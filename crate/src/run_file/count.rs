//! Counts in JSON.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, Visitor};

/// A count. JavaScript writes large ones with an exponent, and other languages whole ones with `.0`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub struct Count(pub u64);

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct WholeNumber;
        impl Visitor<'_> for WholeNumber {
            type Value = Count;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a count (a whole number, 0 or more)")
            }

            fn visit_u64<E>(self, count: u64) -> Result<Count, E> {
                Ok(Count(count))
            }

            fn visit_f64<E: de::Error>(self, count: f64) -> Result<Count, E> {
                let is_whole = count >= 0.0 && count.fract() == 0.0;
                is_whole
                    .then_some(Count(count as u64))
                    .ok_or_else(|| E::invalid_value(de::Unexpected::Float(count), &self))
            }
        }
        deserializer.deserialize_f64(WholeNumber)
    }
}
