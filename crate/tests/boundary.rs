//! The JavaScript boundary, tested inside a real WebAssembly runtime.
#![cfg(target_arch = "wasm32")]

use faultlens::wasm::{LoaderHandle, RunHandle};
use js_sys::{JSON, Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_test::wasm_bindgen_test;

const SAMPLE: &[u8] = include_bytes!("../../docs/samples/run-v1.json");

fn js(json: &str) -> JsValue {
    JSON::parse(json).unwrap()
}

fn at(value: &JsValue, path: &str) -> JsValue {
    path.split('.').fold(value.clone(), |value, key| Reflect::get(&value, &key.into()).unwrap())
}

fn loader(bytes: &[u8]) -> LoaderHandle {
    let input = js(r#"{"path": "input"}"#);
    Reflect::set(&input, &"data".into(), &Uint8Array::from(bytes)).unwrap();
    LoaderHandle::new(vec![input.unchecked_into()]).unwrap()
}

fn load(bytes: &[u8]) -> Result<RunHandle, JsValue> {
    let mut loader = loader(bytes);
    loader.read_batch(0)?;
    loader.finish()
}

#[wasm_bindgen_test]
fn a_ranking_crosses_as_plain_objects_with_real_infinities() {
    let report = load(SAMPLE).unwrap().rank(js(r#"{"technique": "dstar"}"#), None).unwrap();
    assert_eq!(at(&report, "ranking.0.name"), "tax");
    assert_eq!(at(&report, "ranking.0.score"), f64::INFINITY);
    assert_eq!(at(&report, "tests.setAside"), 3);
    assert!(at(&report, "weights").is_null());
}

#[wasm_bindgen_test]
fn a_refusal_is_an_error_with_a_code_and_the_inventory() {
    let error = load(b"\xff\xd8\xff\xe0\0\x10JFIF\0").err().unwrap();
    assert!(error.is_instance_of::<js_sys::Error>());
    assert_eq!(at(&error, "code"), "nothing-usable");
    assert_eq!(at(&error, "inventory.files.0.paths.0"), "input");
}

#[wasm_bindgen_test]
fn a_wrong_argument_is_a_usage_error_and_changes_nothing() {
    let mut run = load(SAMPLE).unwrap();
    let error = run.select(js(r#"{"setAside": "all"}"#)).unwrap_err();
    assert_eq!((at(&error, "code"), at(&error, "usage")), ("invalid-argument".into(), true.into()));
    assert_eq!(at(&run.selection().unwrap(), "clearedFunctions.0"), 3);
}

#[wasm_bindgen_test]
fn one_loader_merges_what_another_has_read() {
    let (mut helper, mut main) = (loader(SAMPLE), loader(SAMPLE));
    helper.read_batch(0).unwrap();
    main.merge(&helper.take().unwrap()).unwrap();
    let ranked = |run: RunHandle| JSON::stringify(&run.rank(js("{}"), None).unwrap()).unwrap();
    assert_eq!(ranked(main.finish().unwrap()), ranked(load(SAMPLE).unwrap()));
}
