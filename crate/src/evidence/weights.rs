//! How much each factor counts. `npm run bench -- fit` writes the table; docs/accuracy.md gives the method.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;

/// Weights by the ids of factors.
pub type FactorWeights = BTreeMap<String, f64>;

/// Not a factor, but the share of fixes that belong at no candidate.
pub const ELSEWHERE: &str = "elsewhere";

static FITTED: LazyLock<FactorWeights> =
    LazyLock::new(|| serde_json::from_str(include_str!("weights.json")).unwrap_or_default());

/// A factor's weight: the one that the user gave, or else the fitted one.
pub fn weight_of(id: &str, given: &FactorWeights) -> f64 {
    given
        .get(id)
        .filter(|weight| weight.is_finite())
        .or_else(|| FITTED.get(id))
        .map_or(0.0, |weight| weight.clamp(-100.0, 100.0))
}

/// The score in symbols.
pub fn definition() -> String {
    let powers =
        FITTED.iter().filter(|(id, _)| *id != ELSEWHERE).map(|(id, weight)| format!("{id}^{weight}"));
    format!("share of {}", powers.collect_vec().join(" * "))
}
