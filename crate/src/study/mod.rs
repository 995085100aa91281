//! Compares techniques on bugs whose faults are known.
