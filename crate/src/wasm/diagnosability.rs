//! How well a run's suite could locate a bug.

use wasm_bindgen::prelude::*;

use super::{RunHandle, from_js, thrown, to_js};
use crate::diagnosability::Diagnosability;

#[wasm_bindgen]
impl RunHandle {
    /// The figures, with at most `top` groups.
    #[wasm_bindgen(unchecked_return_type = "Diagnosability")]
    pub fn diagnosability(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Level")] level: JsValue,
        top: Option<usize>,
    ) -> Result<JsValue, JsValue> {
        to_js(
            &Diagnosability::of(&self.analysis, from_js(level)?, top.unwrap_or(usize::MAX))
                .map_err(thrown)?,
        )
    }

    /// The same for a terminal.
    #[wasm_bindgen(js_name = diagnosabilityText)]
    pub fn diagnosability_text(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Level")] level: JsValue,
        top: usize,
    ) -> Result<String, JsValue> {
        Ok(Diagnosability::of(&self.analysis, from_js(level)?, top).map_err(thrown)?.to_text())
    }
}
