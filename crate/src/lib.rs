//! The faultlens engine. Data moves through the stages in this order, and none knows a later one:
//!
//! ```text
//! files -> unpack -> import -> Run -> select -> technique -> ranking -> report, view, study
//! ```

pub mod faults;
pub mod import;
pub mod limits;
pub mod ranking;
pub mod refusal;
pub mod report;
pub mod run;
pub mod select;
pub mod study;
pub mod technique;
pub mod unpack;
pub mod view;
pub mod warning;
#[cfg(target_arch = "wasm32")]
pub mod wasm;
pub mod wording;

#[cfg(test)]
mod testing;
