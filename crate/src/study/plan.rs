//! What a study measures, and which of that it shows.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Deserialize;
use tsify::Tsify;

use crate::ranking::{self, Method, RankOptions};
use crate::technique::{COMBINED, TechniqueError};

/// The id that selects every technique that a bug has the data for.
const ALL: &str = "all";
/// Our own ranking, and the BugsJS study's three.
const DEFAULT_TECHNIQUES: [&str; 4] = [COMBINED, "tarantula", "ochiai", "dstar"];

/// Values by technique id, in the study's order.
pub type ByTechnique<T> = IndexMap<String, T>;

/// What is measured for each bug.
#[derive(Debug, Clone, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", default)]
pub struct StudyPlan {
    /// Technique ids, or `all`.
    pub techniques: Vec<String>,
    /// The techniques that the others are compared with. They are measured too.
    pub references: Vec<String>,
    /// Also rank once for each failing test alone.
    pub per_failing_test: bool,
    /// How to rank, the technique aside.
    pub ranking: RankOptions,
}

/// Which of the measured techniques are shown.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, Tsify)]
#[serde(default)]
pub struct ShownTechniques {
    /// By default, all that were measured.
    pub techniques: Vec<String>,
    /// By default the plan's, else Ochiai if it is shown, else the first technique.
    pub references: Vec<String>,
}

impl StudyPlan {
    /// Expands `all` and the defaults. Gives the techniques that were named explicitly.
    pub(super) fn complete(&mut self) -> Result<Vec<String>, TechniqueError> {
        let canonical = |id: &String| Method::new(id).map(|method| method.to_string());
        if self.techniques.is_empty() {
            self.techniques = DEFAULT_TECHNIQUES.map(String::from).into();
        }
        self.references =
            self.references.iter().map(canonical).process_results(|ids| ids.unique().collect())?;
        let (mut techniques, mut named) = (Vec::new(), Vec::new());
        for id in self.techniques.iter().chain(&self.references) {
            if id == ALL {
                techniques
                    .extend(ranking::catalogue(None, self.ranking.level).into_iter().map(|info| info.id));
            } else {
                named.push(canonical(id)?);
                techniques.extend(named.last().cloned());
            }
        }
        self.techniques = techniques.into_iter().unique().collect();
        Ok(named)
    }

    pub(super) fn options_for(&self, technique: &str) -> RankOptions {
        RankOptions { technique: Some(technique.into()), ..self.ranking.clone() }
    }
}

impl ShownTechniques {
    pub(super) fn each<T>(&self, value: impl Fn(&str) -> Option<T>) -> ByTechnique<T> {
        self.techniques.iter().filter_map(|technique| Some((technique.clone(), value(technique)?))).collect()
    }
}
