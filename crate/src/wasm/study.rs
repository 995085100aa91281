//! A study of many bugs.

use wasm_bindgen::prelude::*;

use super::{RunHandle, from_js, thrown, to_js};
use crate::study::{self, ReferenceKind, Study, Table};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
/** Values by technique id, in the study's order. */
export type ByTechnique<T> = Record<string, T>;
";

/// A study in progress.
#[wasm_bindgen]
pub struct StudyHandle {
    study: Study,
}

#[wasm_bindgen]
impl StudyHandle {
    /// Starts with no bugs.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "Partial<StudyPlan>")] plan: JsValue,
    ) -> Result<Self, JsValue> {
        Ok(Self { study: Study::new(from_js(plan)?).map_err(thrown)? })
    }

    /// Reads a file that tells about bugs.
    pub fn learn(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "ReferenceKind")] kind: JsValue,
        path: &str,
        bytes: &[u8],
        bug: Option<String>,
    ) -> Result<(), JsValue> {
        self.study.known_bugs.learn(from_js(kind)?, path, bytes, bug.as_deref()).map_err(thrown)
    }

    /// Whether any such file tells about this bug.
    pub fn knows(&self, bug: &str) -> bool {
        self.study.known_bugs.knows(bug)
    }

    /// The catalogue's bugs.
    #[wasm_bindgen(unchecked_return_type = "CatalogEntry[]")]
    pub fn catalog(&self) -> Result<JsValue, JsValue> {
        to_js(&self.study.known_bugs.catalog().collect::<Vec<_>>())
    }

    /// The catalogue's entry for a bug.
    #[wasm_bindgen(unchecked_return_type = "CatalogEntry | null")]
    pub fn entry(&self, bug: &str) -> Result<JsValue, JsValue> {
        to_js(&self.study.known_bugs.entry(bug))
    }

    /// Marks a bug's faults in its run, and measures it.
    pub fn add(&mut self, bug: &str, run: &mut RunHandle) {
        self.study.add(bug, &mut run.analysis);
    }

    /// Only marks a bug's faults in its run.
    pub fn mark(&self, bug: &str, run: &mut RunHandle) {
        self.study.mark(bug, &mut run.analysis);
    }

    /// Notes a bug that cannot be studied.
    pub fn skip(&mut self, bug: &str, reason: String) {
        self.study.skip(bug, reason);
    }

    /// Sums up the bugs added so far.
    #[wasm_bindgen(unchecked_return_type = "Evaluation")]
    pub fn evaluation(
        &self,
        #[wasm_bindgen(unchecked_param_type = "ShownTechniques")] shown: JsValue,
    ) -> Result<JsValue, JsValue> {
        to_js(&self.study.evaluation(from_js(shown)?))
    }
}

/// What kind of file about bugs begins with these bytes, if any.
#[wasm_bindgen(js_name = referenceKind, unchecked_return_type = "ReferenceKind | null")]
pub fn reference_kind(beginning: &[u8]) -> Result<JsValue, JsValue> {
    to_js(&ReferenceKind::of(beginning))
}

/// The name of the bug in a file.
#[wasm_bindgen(js_name = bugInFile)]
pub fn bug_in_file(path: &str) -> String {
    study::bug_in_file(path).into()
}

/// Writes a study's tables.
#[wasm_bindgen(js_name = exportTables)]
pub fn export_tables(
    #[wasm_bindgen(unchecked_param_type = "Table[]")] tables: JsValue,
    #[wasm_bindgen(unchecked_param_type = "TableFormat")] format: JsValue,
    #[wasm_bindgen(unchecked_param_type = "string[]")] ids: JsValue,
) -> Result<String, JsValue> {
    let (tables, ids): (Vec<Table>, Vec<String>) = (from_js(tables)?, from_js(ids)?);
    study::export_tables(&tables, from_js(format)?, &ids).map_err(thrown)
}

/// A row of one of the BugsJS dataset's tables.
#[wasm_bindgen(js_name = datasetRow, unchecked_return_type = "[string, string][] | null")]
pub fn dataset_row(table: &[u8], wanted: &str) -> Result<JsValue, JsValue> {
    to_js(&study::dataset_row(table, wanted))
}
