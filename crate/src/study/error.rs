//! Why a study cannot be made. A bug that cannot be studied is no error: it is skipped, with the reason.

use crate::refusal::Refusal;
use crate::technique::TechniqueError;

#[derive(Debug, Clone, PartialEq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum StudyError {
    #[error(transparent)]
    Technique(#[from] TechniqueError),
    #[error("{path} cannot be read as {kind}: {cause}.")]
    MalformedFile { path: String, kind: String, cause: String },
    #[error("This study has no table \"{id}\". It has {known}.")]
    UnknownTable { id: String, known: String },
}

impl Refusal for StudyError {
    fn code(&self) -> &'static str {
        match self {
            Self::Technique(error) => error.code(),
            _ => self.into(),
        }
    }

    fn is_usage(&self) -> bool {
        !matches!(self, Self::MalformedFile { .. })
    }
}
