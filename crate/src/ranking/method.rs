//! The ways to score that users choose from: faultlens's own, and the published techniques.

use std::fmt;

use crate::case::Analysis;
use crate::evidence;
use crate::run::Level;
use crate::technique::{self, COMBINED, Family, Need, Technique, TechniqueError, TechniqueInfo};

/// A way to score elements. Its `Display` is its id.
#[derive(Debug, Clone)]
pub enum Method {
    /// All of the case's evidence, weighed together.
    Combined,
    /// A technique from the literature.
    Published(Technique),
}

impl Method {
    /// Reads an id, in any case.
    pub fn new(id: &str) -> Result<Self, TechniqueError> {
        if id.trim().eq_ignore_ascii_case(COMBINED) {
            Ok(Self::Combined)
        } else {
            Technique::new(id).map(Self::Published)
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Combined => f.write_str(COMBINED),
            Self::Published(technique) => technique.fmt(f),
        }
    }
}

/// Every named method, the default first, and whether a run has the data for it.
pub fn catalogue(analysis: Option<&Analysis>, level: Level) -> Vec<TechniqueInfo> {
    let combined = TechniqueInfo {
        id: COMBINED.into(),
        name: "Combined".into(),
        family: Family::Combined,
        description: "The chance that the fix belongs there, from all the evidence that the run has.".into(),
        definition: evidence::definition(),
        source: "faultlens".into(),
        needs: Need::Coverage,
        variants: Vec::new(),
        unavailable: None,
    };
    std::iter::once(combined).chain(technique::catalogue(analysis, level)).collect()
}
