//! What the page's views ask of a run.

use wasm_bindgen::prelude::*;

use super::{RunHandle, from_js, thrown, to_js};
use crate::case::LineKey;
use crate::run::{ElementId, TestId};
use crate::view;

#[wasm_bindgen]
impl RunHandle {
    /// The part that each test plays.
    #[wasm_bindgen(unchecked_return_type = "Role[]")]
    pub fn roles(&self) -> Result<JsValue, JsValue> {
        to_js(&self.analysis.roles().all())
    }

    /// The failing tests by likely cause.
    #[wasm_bindgen(js_name = failureGroups, unchecked_return_type = "FailureGroup[]")]
    pub fn failure_groups(&self) -> Result<JsValue, JsValue> {
        to_js(&*crate::evidence::groups::of(&self.analysis))
    }

    /// A ranking for drawing, of the whole run or of one file.
    #[wasm_bindgen(unchecked_return_type = "Standings")]
    pub fn standings(
        &self,
        #[wasm_bindgen(unchecked_param_type = "RankOptions")] options: JsValue,
        file: Option<String>,
    ) -> Result<JsValue, JsValue> {
        to_js(&view::standings(&self.analysis, &from_js(options)?, file.as_deref()).map_err(thrown)?)
    }

    /// The change, the branch arms and the experiments in one file.
    #[wasm_bindgen(js_name = fileFacts, unchecked_return_type = "FileFacts")]
    pub fn file_facts(&self, path: &str) -> Result<JsValue, JsValue> {
        to_js(&view::file_facts(&self.analysis, path))
    }

    /// What differs from the baseline, if there is one.
    #[wasm_bindgen(js_name = sinceBaseline, unchecked_return_type = "SinceBaseline | null")]
    pub fn since_baseline(&self) -> Result<JsValue, JsValue> {
        to_js(&view::since_baseline(&self.analysis))
    }

    /// A name for a line that holds in a later run.
    #[wasm_bindgen(js_name = lineKey, unchecked_return_type = "LineKey")]
    pub fn line_key(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Line")] line: JsValue,
    ) -> Result<JsValue, JsValue> {
        to_js(&LineKey::of(&from_js(line)?, self.analysis.run()))
    }

    /// The line that a key names, if this run still has it.
    #[wasm_bindgen(js_name = findLine, unchecked_return_type = "Line | null")]
    pub fn find_line(
        &self,
        #[wasm_bindgen(unchecked_param_type = "LineKey")] key: JsValue,
    ) -> Result<JsValue, JsValue> {
        to_js(&from_js::<LineKey>(key)?.find(self.analysis.run()))
    }

    /// The coverage graph.
    #[wasm_bindgen(unchecked_return_type = "Graph")]
    pub fn graph(
        &self,
        #[wasm_bindgen(unchecked_param_type = "GraphRequest")] request: JsValue,
    ) -> Result<JsValue, JsValue> {
        to_js(&view::graph(&self.analysis, &from_js(request)?).map_err(thrown)?)
    }

    /// The heat map's folded rows.
    #[wasm_bindgen(unchecked_return_type = "Grid")]
    pub fn grid(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Slice")] slice: JsValue,
    ) -> Result<JsValue, JsValue> {
        to_js(&view::grid(&self.analysis, &from_js(slice)?).map_err(thrown)?)
    }

    /// The heat map's rows for single tests.
    #[wasm_bindgen(unchecked_return_type = "Bundle[]")]
    pub fn unfolded(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Slice")] slice: JsValue,
        tests: &[TestId],
    ) -> Result<JsValue, JsValue> {
        to_js(&view::unfolded(&self.analysis, &from_js(slice)?, tests).map_err(thrown)?)
    }

    /// The ranks of some elements under every technique.
    #[wasm_bindgen(unchecked_return_type = "Comparison")]
    pub fn compare(
        &self,
        #[wasm_bindgen(unchecked_param_type = "RankOptions")] options: JsValue,
        elements: &[ElementId],
    ) -> Result<JsValue, JsValue> {
        to_js(&view::compare(&self.analysis, &from_js(options)?, elements).map_err(thrown)?)
    }
}
