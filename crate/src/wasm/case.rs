//! The parts of a case besides its run.

use wasm_bindgen::prelude::*;

use super::{RunHandle, from_js, thrown, to_js};
use crate::case::Change;
use crate::evidence::groups;
use crate::import;
use crate::run::ElementId;

#[wasm_bindgen]
impl RunHandle {
    /// The selection with tests and functions named by key.
    #[wasm_bindgen(unchecked_return_type = "KeyedChoices")]
    pub fn choices(&self) -> Result<JsValue, JsValue> {
        to_js(&self.analysis.choices())
    }

    /// Replaces the selection by choices that were made for this run or another.
    pub fn choose(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "KeyedChoices")] choices: JsValue,
    ) -> Result<(), JsValue> {
        let selection = self.analysis.selection_for(&from_js(choices)?);
        groups::hold(&mut self.analysis, selection).map_err(thrown)
    }

    /// Adds the tests of an earlier run that this one lacks, except those of `replaced_files`.
    #[wasm_bindgen(js_name = carryOver)]
    pub fn carry_over(&mut self, earlier: &RunHandle, replaced_files: Vec<String>) -> Result<(), JsValue> {
        let case = import::carry_over(self.analysis.case().clone(), earlier.analysis.run(), &replaced_files);
        self.analysis = groups::open(case).map_err(thrown)?;
        Ok(())
    }

    /// What was edited since the code last worked.
    #[wasm_bindgen(unchecked_return_type = "Change | null")]
    pub fn change(&self) -> Result<JsValue, JsValue> {
        to_js(&self.analysis.case().change)
    }

    /// Replaces that by a unified diff, or by nothing.
    #[wasm_bindgen(js_name = setChange)]
    pub fn set_change(&mut self, diff: Option<String>, since: Option<String>) -> Result<(), JsValue> {
        let change = diff.map(|diff| Change::parse(&diff, since)).transpose().map_err(thrown)?;
        self.analysis.set_change(change);
        Ok(())
    }

    /// Replaces that by one that was read before.
    #[wasm_bindgen(js_name = replaceChange)]
    pub fn replace_change(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Change")] change: JsValue,
    ) -> Result<(), JsValue> {
        self.analysis.set_change(Some(from_js(change)?));
        Ok(())
    }

    /// What came of running the failing tests again.
    #[wasm_bindgen(unchecked_return_type = "Experiments | null")]
    pub fn experiments(&self) -> Result<JsValue, JsValue> {
        to_js(&self.analysis.case().experiments)
    }

    /// Replaces that.
    #[wasm_bindgen(js_name = setExperiments)]
    pub fn set_experiments(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Experiments | undefined")] experiments: JsValue,
    ) -> Result<(), JsValue> {
        self.analysis.set_experiments(from_js(experiments)?).map_err(thrown)
    }

    /// Replaces what is known of the project's files.
    #[wasm_bindgen(js_name = setCircumstances)]
    pub fn set_circumstances(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Circumstances")] circumstances: JsValue,
    ) -> Result<(), JsValue> {
        self.analysis.set_circumstances(from_js(circumstances)?);
        Ok(())
    }

    /// Every element of a layer.
    #[wasm_bindgen(unchecked_return_type = "Element[]")]
    pub fn layer(
        &self,
        #[wasm_bindgen(unchecked_param_type = "LayerKind")] layer: JsValue,
    ) -> Result<JsValue, JsValue> {
        to_js(&self.analysis.run().layers[from_js::<crate::run::LayerKind>(layer)?].elements)
    }

    /// The selected tests that ran an element of a layer.
    #[wasm_bindgen(unchecked_return_type = "Covering")]
    pub fn covering(
        &self,
        #[wasm_bindgen(unchecked_param_type = "LayerKind")] layer: JsValue,
        element: ElementId,
    ) -> Result<JsValue, JsValue> {
        to_js(&self.analysis.layer(from_js(layer)?).covering(element))
    }

    /// The passing test whose coverage is most like a test's.
    #[wasm_bindgen(js_name = nearestPassing)]
    pub fn nearest_passing(&self, test: u32) -> Option<u32> {
        crate::evidence::nearest_passing(&self.analysis, test)
    }

    /// How the page showed the run when it was saved.
    #[wasm_bindgen(unchecked_return_type = "Record<string, string>")]
    pub fn view(&self) -> Result<JsValue, JsValue> {
        to_js(&self.analysis.case().view)
    }
}
