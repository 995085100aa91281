//! The faultlens engine. Data moves through the stages in this order, and none knows a later one:
//!
//! ```text
//! files -> unpack -> import -> Run -> Case -> technique | evidence -> Ranking -> Diagnosis -> view, report
//!                                                                            \-> study
//! ```

pub mod case;
pub mod diagnosability;
pub mod diagnosis;
pub mod evidence;
pub mod import;
#[cfg(feature = "running")]
pub mod journal;
pub mod limits;
#[cfg(feature = "running")]
pub mod plan;
pub mod ranking;
pub mod refusal;
pub mod report;
pub mod run;
pub mod run_file;
pub mod source;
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
