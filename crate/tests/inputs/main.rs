//! Every input format, through the engine's public interface. The fixtures all describe one small suite.

#![cfg(not(target_arch = "wasm32"))]

mod beside;
mod carrying;
mod conflicts;
mod damage;
mod exports;
mod istanbul;
mod joining;
mod limits;
mod matrices;
mod merging;
mod results;
mod support;
mod tables;
