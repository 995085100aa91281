//! What every stage's error type has in common.

/// An error that users see: its `Display` names the cause and, where there is one, the way out.
pub trait Refusal: std::error::Error {
    /// A stable kebab-case name for programs to match on.
    fn code(&self) -> &'static str;

    /// Whether the request was wrong, rather than the input.
    fn is_usage(&self) -> bool {
        false
    }
}
