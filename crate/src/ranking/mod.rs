//! Turns scores into ranks.
