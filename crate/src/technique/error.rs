//! Why a technique cannot be applied.

use crate::case::SelectError;
use crate::refusal::Refusal;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum TechniqueError {
    #[error("There is no technique \"{id}\". {hint}")]
    UnknownTechnique { id: String, hint: String },
    #[error("Cannot read the formula at character {}, marked in \"{before}▶{after}\": {problem}.", .before.chars().count() + 1)]
    BadFormula { before: String, after: String, problem: String },
    #[error(
        "This run does not say which function called which, and call sequences need that. Record it with \
         `faultlens record -- npm test` (without --counts-only)."
    )]
    NoCalls,
    #[error(
        "Call sequences belong to functions, not statements. Rank functions or files (--level function)."
    )]
    NoStatementSequences,
    #[error(transparent)]
    Select(#[from] SelectError),
}

impl Refusal for TechniqueError {
    fn code(&self) -> &'static str {
        match self {
            Self::Select(error) => error.code(),
            _ => self.into(),
        }
    }

    fn is_usage(&self) -> bool {
        match self {
            Self::Select(error) => error.is_usage(),
            _ => matches!(self, Self::UnknownTechnique { .. } | Self::BadFormula { .. }),
        }
    }
}
