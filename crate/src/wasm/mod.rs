//! The boundary with JavaScript. Values cross through serde, and no logic lives here.

mod allocator;
mod case;
mod diagnosability;
mod diagnosis;
#[cfg(feature = "running")]
mod journal;
mod loader;
#[cfg(feature = "running")]
mod plan;
mod rules;
mod run;
mod source;
mod study;
mod views;

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

pub use loader::LoaderHandle;
pub use run::RunHandle;

use crate::refusal::Refusal;

/// Sends the message of a panic, which is always a bug, to the console before the module traps.
#[wasm_bindgen(start)]
pub fn start() {
    console_error_panic_hook::set_once();
}

/// A JavaScript `Error` with the refusal's `code`, and `usage` set if the request was wrong.
fn thrown(refusal: impl Refusal) -> JsValue {
    error(&refusal.to_string(), refusal.code(), refusal.is_usage())
}

fn error(message: &str, code: &str, usage: bool) -> JsValue {
    let error = js_sys::Error::new(message).into();
    set(&error, "code", &code.into());
    set(&error, "usage", &usage.into());
    error
}

fn set(object: &JsValue, key: &str, value: &JsValue) {
    // Only fails on something that is not an object.
    js_sys::Reflect::set(object, &key.into(), value).ok();
}

fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsValue> {
    serde_wasm_bindgen::from_value(value).map_err(|cause| {
        error(
            &format!("Invalid argument: {}.", cause.to_string().trim_start_matches("Error: ")),
            "invalid-argument",
            true,
        )
    })
}
