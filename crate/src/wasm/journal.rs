//! The journals of a command that has run.

use wasm_bindgen::prelude::*;

use super::source::EngineInput;
use super::{RunHandle, from_js, thrown, to_js};
use crate::evidence::groups;
use crate::import::Inventory;
use crate::journal::Recording;

/// See [`Recording`].
#[wasm_bindgen]
pub struct RecordingHandle(Recording);

/// A file cannot be read if `read_file` throws.
fn read(read_file: &js_sys::Function, path: &str) -> Option<String> {
    let bytes: js_sys::Uint8Array = read_file.call1(&JsValue::NULL, &path.into()).ok()?.dyn_into().ok()?;
    String::from_utf8(bytes.to_vec()).ok()
}

#[wasm_bindgen]
impl RecordingHandle {
    #[wasm_bindgen(constructor)]
    pub fn new(
        journals: Vec<EngineInput>,
        #[wasm_bindgen(unchecked_param_type = "JournalSettings")] settings: JsValue,
        #[wasm_bindgen(unchecked_param_type = "(path: string) => Uint8Array")] read_file: js_sys::Function,
    ) -> Result<Self, JsValue> {
        let inputs = journals.into_iter().map(|input| input.at(0)).collect();
        let recording =
            Recording::read(inputs, from_js(settings)?, &|path| read(&read_file, path)).map_err(thrown)?;
        Ok(Self(recording))
    }

    #[wasm_bindgen(unchecked_return_type = "RecordedTest[]")]
    pub fn tests(&self) -> Result<JsValue, JsValue> {
        to_js(&self.0.tests().collect::<Vec<_>>())
    }

    #[wasm_bindgen(js_name = hasCode)]
    pub fn has_code(&self) -> bool {
        self.0.has_code()
    }

    #[wasm_bindgen(unchecked_return_type = "Warning[]")]
    pub fn warnings(&self) -> Result<JsValue, JsValue> {
        to_js(&self.0.warnings())
    }

    #[wasm_bindgen(js_name = slowedTests)]
    pub fn slowed_tests(&self) -> Vec<u32> {
        self.0.slowed_tests().into()
    }

    #[wasm_bindgen(js_name = confirmSlowed)]
    pub fn confirm_slowed(&mut self, passed: &[u32]) {
        self.0.confirm_slowed(passed);
    }

    #[wasm_bindgen(js_name = intoRun)]
    pub fn into_run(
        self,
        sources: bool,
        #[wasm_bindgen(unchecked_param_type = "(path: string) => Uint8Array")] read_file: js_sys::Function,
    ) -> Result<RunHandle, JsValue> {
        let run = self.0.into_run(sources, &|path| read(&read_file, path)).map_err(thrown)?;
        Ok(RunHandle { analysis: groups::open(run.into()).map_err(thrown)?, inventory: Inventory::default() })
    }
}
