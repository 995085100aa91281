//! Finds inputs that cannot be shown to be parts of one run.
//!
//! Parts belong together if they are of the same code, and each has tests or facts that the others lack. Anything
//! else is a conflict: the command line refuses it, and the page asks what was meant.

pub mod code;
pub mod tests_twice;
