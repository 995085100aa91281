//! Paths of input files, which always have forward slashes.

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The file's name up to its first dot.
pub fn base_name(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or_default()
}
