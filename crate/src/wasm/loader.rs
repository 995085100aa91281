//! A load in progress.

use wasm_bindgen::prelude::*;

use super::source::EngineInput;
use super::{RunHandle, set, thrown, to_js};
use crate::evidence::groups;
use crate::import::{Loaded, Loader};

/// See [`Loader`].
#[wasm_bindgen]
pub struct LoaderHandle(Loader);

#[wasm_bindgen]
impl LoaderHandle {
    /// Lists the inputs.
    #[wasm_bindgen(constructor)]
    pub fn new(inputs: Vec<EngineInput>) -> Result<Self, JsValue> {
        let inputs = inputs.into_iter().zip(0..).map(|(input, position)| input.at(position));
        Loader::new(inputs.collect()).map(Self).map_err(thrown)
    }

    /// Has inputs that conflict used all the same.
    pub fn force(&mut self) {
        self.0.force = true;
    }

    /// How many batches there are.
    #[wasm_bindgen(js_name = batchCount)]
    pub fn batch_count(&self) -> usize {
        self.0.batch_count()
    }

    /// Reads one batch.
    #[wasm_bindgen(js_name = readBatch)]
    pub fn read_batch(&mut self, batch: usize) -> Result<(), JsValue> {
        self.0.read_batch(batch).map_err(thrown)
    }

    /// Gives up what has been read, for another loader's `merge`.
    pub fn take(&mut self) -> Result<Vec<u8>, JsValue> {
        self.0.take().map_err(thrown)
    }

    /// Adds what another loader has read.
    pub fn merge(&mut self, taken: &[u8]) -> Result<(), JsValue> {
        self.0.merge(taken).map_err(thrown)
    }

    /// Puts the run together. If there is none, the error carries the `inventory`.
    pub fn finish(self) -> Result<RunHandle, JsValue> {
        let Loaded { case, inventory } = self.0.finish();
        match case.map_err(thrown).and_then(|case| groups::open(case).map_err(thrown)) {
            Ok(analysis) => Ok(RunHandle { analysis, inventory }),
            Err(error) => {
                set(&error, "inventory", &to_js(&inventory)?);
                Err(error)
            }
        }
    }

    /// Makes what has been read the baseline of `run`.
    #[wasm_bindgen(js_name = finishAsBaselineOf)]
    pub fn finish_as_baseline_of(self, run: &mut RunHandle) -> Result<(), JsValue> {
        let (baseline, conflict) = self.0.finish_as_baseline(run.analysis.run()).map_err(thrown)?;
        conflict.iter().for_each(|conflict| run.analysis.warn(conflict.warning()));
        run.inventory.conflicts.extend(conflict);
        let selection = run.analysis.selection().clone();
        run.analysis
            .set_baseline(baseline)
            .and_then(|()| groups::hold(&mut run.analysis, selection))
            .map_err(thrown)
    }
}
