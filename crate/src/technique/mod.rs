//! Scores elements by suspicion.
