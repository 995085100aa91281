//! How to rank.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::case::Weights;
use crate::evidence::FactorWeights;
use crate::run::Level;
use crate::technique::DStarAtZero;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", default)]
pub struct RankOptions {
    /// A technique's id, or a formula such as `ef^2/(ep+nf+1)`.
    pub technique: Option<String>,
    pub level: Level,
    /// What count techniques count. By default stacks, if the run has them.
    pub weights: Option<Weights>,
    /// What DStar scores for the perfect suspect.
    pub dstar_at_zero: DStarAtZero,
    pub tie_break: TieBreak,
    /// Weights for the factors of `combined` that replace the fitted ones.
    #[tsify(type = "Record<string, number>")]
    pub factor_weights: FactorWeights,
}

/// How elements with equal scores are ranked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum TieBreak {
    /// They share the mean of their positions.
    #[default]
    None,
    /// The one with the higher count in the failing tests comes first.
    Calls,
}
