//! A loaded run.

use wasm_bindgen::prelude::*;

use super::{from_js, thrown, to_js};
use crate::case::Analysis;
use crate::evidence::groups;
use crate::import::Inventory;
use crate::ranking;
use crate::report::{self, RankingReport, RunSummary, TestInfo};
use crate::run::ElementId;

/// Large enough that a call into JavaScript for each piece costs little.
const PIECE_BYTES: usize = 1 << 20;

/// A run and its selection.
#[wasm_bindgen]
pub struct RunHandle {
    pub(super) analysis: Analysis,
    pub(super) inventory: Inventory,
}

#[wasm_bindgen]
impl RunHandle {
    /// What each file was taken for.
    #[wasm_bindgen(unchecked_return_type = "Inventory")]
    pub fn inventory(&self) -> Result<JsValue, JsValue> {
        to_js(&self.inventory)
    }

    /// What the run holds.
    #[wasm_bindgen(unchecked_return_type = "RunSummary")]
    pub fn summary(&self) -> Result<JsValue, JsValue> {
        to_js(&RunSummary::of(&self.analysis))
    }

    /// Every test.
    #[wasm_bindgen(unchecked_return_type = "TestInfo[]")]
    pub fn tests(&self) -> Result<JsValue, JsValue> {
        to_js(&TestInfo::all(&self.analysis))
    }

    /// Every element of a level.
    #[wasm_bindgen(unchecked_return_type = "Element[]")]
    pub fn elements(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Level")] level: JsValue,
    ) -> Result<JsValue, JsValue> {
        to_js(&self.analysis.elements(from_js(level)?))
    }

    /// A file's source text.
    pub fn source(&self, path: &str) -> Option<String> {
        self.analysis.run().sources.get(path).cloned()
    }

    /// The current selection.
    #[wasm_bindgen(unchecked_return_type = "Required<Selection>")]
    pub fn selection(&self) -> Result<JsValue, JsValue> {
        to_js(self.analysis.selection())
    }

    /// Replaces the selection.
    pub fn select(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Selection")] selection: JsValue,
    ) -> Result<(), JsValue> {
        groups::select(&mut self.analysis, from_js(selection)?).map_err(thrown)
    }

    /// Ranks.
    #[wasm_bindgen(unchecked_return_type = "RankingReport")]
    pub fn rank(
        &self,
        #[wasm_bindgen(unchecked_param_type = "RankOptions")] options: JsValue,
        top: Option<usize>,
    ) -> Result<JsValue, JsValue> {
        to_js(&RankingReport::of(&self.analysis, &from_js(options)?, top).map_err(thrown)?)
    }

    /// Says how an element got its score.
    #[wasm_bindgen(unchecked_return_type = "Explanation")]
    pub fn explain(
        &self,
        element: ElementId,
        #[wasm_bindgen(unchecked_param_type = "RankOptions")] options: JsValue,
    ) -> Result<JsValue, JsValue> {
        to_js(&ranking::explain(&self.analysis, &from_js(options)?, element).map_err(thrown)?)
    }

    /// Every technique, and whether this run has what it needs.
    #[wasm_bindgen(unchecked_return_type = "TechniqueInfo[]")]
    pub fn techniques(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Level")] level: JsValue,
    ) -> Result<JsValue, JsValue> {
        to_js(&ranking::catalogue(Some(&self.analysis), from_js(level)?))
    }

    /// Ranks and writes the result.
    #[wasm_bindgen(js_name = exportRanking, unchecked_return_type = "Export")]
    pub fn export_ranking(
        &self,
        #[wasm_bindgen(unchecked_param_type = "RankingFormat")] format: JsValue,
        #[wasm_bindgen(unchecked_param_type = "RankOptions")] options: JsValue,
        top: Option<usize>,
    ) -> Result<JsValue, JsValue> {
        to_js(
            &report::export_ranking(&self.analysis, &from_js(options)?, from_js(format)?, top)
                .map_err(thrown)?,
        )
    }

    /// Hands the run to `write` piece by piece, until that throws.
    #[wasm_bindgen(js_name = writeRun, unchecked_return_type = "Warning[]")]
    pub fn write_run(
        &self,
        #[wasm_bindgen(unchecked_param_type = "(piece: Uint8Array<ArrayBuffer>) => void")]
        write: &js_sys::Function,
        #[wasm_bindgen(unchecked_param_type = "RunFormat")] format: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Contents")] contents: JsValue,
    ) -> Result<JsValue, JsValue> {
        let (mut pending, mut failure) = (Vec::new(), None);
        let mut flush = |parts: [&[u8]; 2]| {
            for part in parts.into_iter().filter(|part| !part.is_empty()) {
                failure = failure
                    .take()
                    .or_else(|| write.call1(&JsValue::NULL, &js_sys::Uint8Array::from(part)).err());
            }
        };
        let mut gather = |piece: &[u8]| match pending.len() + piece.len() < PIECE_BYTES {
            true => pending.extend_from_slice(piece),
            false => flush([&std::mem::take(&mut pending), piece]),
        };
        let warnings = report::write_run(&self.analysis, from_js(format)?, &from_js(contents)?, &mut gather);
        flush([&pending, &[]]);
        failure.map_or_else(|| to_js(&warnings.map_err(thrown)?), Err)
    }
}

/// Every technique.
#[wasm_bindgen(unchecked_return_type = "TechniqueInfo[]")]
pub fn techniques() -> Result<JsValue, JsValue> {
    to_js(&ranking::catalogue(None, Default::default()))
}
