//! Why a file cannot be unpacked.

use crate::limits::Limit;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum UnpackError {
    #[error("{path} is a truncated or corrupt {container} ({cause}). Download or copy it again.")]
    CorruptArchive { path: String, container: &'static str, cause: String },
    #[error("{path} is {feature}, which cannot be read. Unpack the archive and give its folder instead.")]
    UnsupportedArchive { path: String, feature: String },
    #[error("{path} cannot be read: {cause}.")]
    Unreadable { path: String, cause: String },
    #[error("{path} is {limit}.")]
    OverLimit { path: String, limit: Limit },
}

impl UnpackError {
    pub(super) fn corrupt(path: &str, container: &'static str, cause: impl ToString) -> Self {
        Self::CorruptArchive { path: path.into(), container, cause: cause.to_string() }
    }

    pub(super) fn unreadable(path: &str, cause: impl ToString) -> Self {
        Self::Unreadable { path: path.into(), cause: cause.to_string() }
    }

    pub(super) fn over(path: &str, limit: impl Into<Limit>) -> Self {
        Self::OverLimit { path: path.into(), limit: limit.into() }
    }
}
