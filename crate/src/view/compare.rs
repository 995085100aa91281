//! The ranks of a few suspects under every technique.

use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;

use crate::case::Analysis;
use crate::ranking::{RankOptions, RankRange, catalogue, places_of};
use crate::run::ElementId;
use crate::technique::TechniqueError;

/// Ranks up to this count as near the top.
const NEAR_THE_TOP: f64 = 5.0;

/// A table of techniques by suspects.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct Comparison {
    /// The ids of the techniques that this run has the data for.
    pub techniques: Vec<String>,
    /// The suspects that were asked for.
    pub suspects: Vec<Verdicts>,
}

/// What the techniques say of one suspect.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Verdicts {
    /// Its rank under each technique.
    pub ranks: Vec<f64>,
    /// The middle one of those.
    pub median: f64,
    /// How many techniques put nothing above it, and tie it with so few that it is in the top five.
    pub first: usize,
    /// How many rank it 5 or better.
    pub top_five: usize,
}

/// Ranks with every technique of the catalogue, and with the one in `options` if that is not among them.
pub fn compare(
    analysis: &Analysis,
    options: &RankOptions,
    elements: &[ElementId],
) -> Result<Comparison, TechniqueError> {
    let available =
        catalogue(Some(analysis), options.level).into_iter().filter(|info| info.unavailable.is_none());
    let techniques = available.map(|info| info.id).chain(options.technique.clone()).unique().collect_vec();
    let mut places = vec![Vec::new(); elements.len()];
    for id in &techniques {
        let found =
            places_of(analysis, &RankOptions { technique: Some(id.clone()), ..options.clone() }, elements)?;
        places.iter_mut().zip(found).for_each(|(places, place)| places.push(place));
    }
    Ok(Comparison { techniques, suspects: places.iter().map(|places| verdicts(places)).collect() })
}

fn verdicts(places: &[RankRange]) -> Verdicts {
    let ranks = places.iter().map(|place| place.rank()).collect_vec();
    let sorted = ranks.iter().copied().sorted_by(f64::total_cmp).collect_vec();
    let at = |index: usize| sorted.get(index).copied().unwrap_or_default();
    Verdicts {
        median: f64::midpoint(at(sorted.len().saturating_sub(1) / 2), at(sorted.len() / 2)),
        first: places.iter().filter(|place| place.above == 0 && place.rank() <= NEAR_THE_TOP).count(),
        top_five: ranks.iter().filter(|&&rank| rank <= NEAR_THE_TOP).count(),
        ranks,
    }
}
