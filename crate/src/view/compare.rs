//! The ranks of a few suspects under every technique.

use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;

use crate::ranking::{RankOptions, TieBreak};
use crate::run::ElementId;
use crate::select::{Analysis, SelectError, Weights};
use crate::technique::{Technique, TechniqueError, catalogue};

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
    /// How many techniques put nothing above it.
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
    let hits = analysis.coverage(options.level, Weights::Calls)?;
    let weights = options.weights.unwrap_or_else(|| analysis.default_weights(options.level));
    let counts = analysis.coverage(options.level, weights)?;
    for &element in elements {
        SelectError::check_id("element", element, hits.elements().len())?;
    }
    let suspects = hits.suspects().collect_vec();
    let mut places = vec![Vec::new(); elements.len()];
    for id in &techniques {
        let technique = Technique::new(id)?;
        let scorer = technique.scorer(hits, counts, options.dstar_at_zero)?;
        let key = |element: ElementId| match options.tie_break {
            TieBreak::None => [scorer.score(element), 0.0],
            TieBreak::Calls => [scorer.score(element), counts.spectrum().failing[element as usize].count],
        };
        // Most elements score as their neighbours do, since no failing test runs them.
        let all = suspects.iter().map(|&element| key(element)).dedup_with_count().collect_vec();
        places.iter_mut().zip(elements).for_each(|(places, &element)| places.push(place(key(element), &all)));
    }
    Ok(Comparison { techniques, suspects: places.iter().map(|places| verdicts(places)).collect() })
}

/// Where one suspect stands among all of them.
#[derive(Clone)]
struct Place {
    above: usize,
    /// Itself included.
    tied: usize,
}

/// Counts instead of sorting: a hundred full rankings would take too long for a view to feel instant.
fn place([score, tie_break]: [f64; 2], all: &[(usize, [f64; 2])]) -> Place {
    let digits = |score: f64| format!("{score:.11e}");
    let nearness = if score.is_finite() { score.abs() * 1e-10 } else { 0.0 };
    let mut place = Place { above: 0, tied: 0 };
    for &(count, [other, other_tie_break]) in all {
        let is_near = other <= score + nearness && other >= score - nearness;
        let ties = other == score || (is_near && digits(other) == digits(score));
        place.above += count * usize::from(if ties { other_tie_break > tie_break } else { other > score });
        place.tied += count * usize::from(ties && other_tie_break == tie_break);
    }
    place
}

fn verdicts(places: &[Place]) -> Verdicts {
    let ranks = places.iter().map(|place| place.above as f64 + (place.tied + 1) as f64 / 2.0).collect_vec();
    let sorted = ranks.iter().copied().sorted_by(f64::total_cmp).collect_vec();
    let at = |index: usize| sorted.get(index).copied().unwrap_or_default();
    Verdicts {
        median: f64::midpoint(at(sorted.len().saturating_sub(1) / 2), at(sorted.len() / 2)),
        first: places.iter().filter(|place| place.above == 0).count(),
        top_five: ranks.iter().filter(|&&rank| rank <= NEAR_THE_TOP).count(),
        ranks,
    }
}
