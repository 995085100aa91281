//! JavaScript's kinds of file, read in ranges.

use std::io;
use std::rc::Rc;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

use crate::source::text;
use crate::unpack::{Input, Source};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** Bytes that the engine reads a range at a time. `read` says how many it put in `buffer`. */
export interface ByteSource { size: number; read(buffer: Uint8Array, offset: number): number; }
/**
 * A Blob can only be read in a worker. Where files disagree, the one with the higher `order` wins; the default is
 * the file's position in its list.
 */
export interface EngineInput { path: string; data: Uint8Array | Blob | ByteSource; order?: number; }
"#;

#[wasm_bindgen]
extern "C" {
    /// A path and its bytes.
    #[wasm_bindgen(typescript_type = "EngineInput")]
    pub type EngineInput;
    #[wasm_bindgen(method, getter)]
    fn path(this: &EngineInput) -> String;
    #[wasm_bindgen(method, getter)]
    fn data(this: &EngineInput) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn order(this: &EngineInput) -> Option<u32>;

    type ByteSource;
    #[wasm_bindgen(method, getter, js_name = size)]
    fn length(this: &ByteSource) -> f64;
    #[wasm_bindgen(method, catch)]
    fn read(this: &ByteSource, buffer: &mut [u8], offset: f64) -> Result<usize, JsValue>;
}

impl EngineInput {
    pub(super) fn at(self, position: u32) -> Input {
        let data = self.data();
        let source: Rc<dyn Source> = if data.is_instance_of::<Uint8Array>() {
            Rc::new(data.unchecked_into::<Uint8Array>())
        } else if data.is_instance_of::<Blob>() {
            Rc::new(data.unchecked_into::<Blob>())
        } else {
            Rc::new(data.unchecked_into::<ByteSource>())
        };
        Input { path: self.path(), source, order: self.order().unwrap_or(position) }
    }
}

impl Source for Uint8Array {
    fn size(&self) -> u64 {
        self.length().into()
    }

    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let clamped = |position: u64| position.min(self.size()) as u32;
        Ok(copy(&self.subarray(clamped(offset), clamped(offset.saturating_add(buffer.len() as u64))), buffer))
    }
}

impl Source for Blob {
    fn size(&self) -> u64 {
        Blob::size(self) as u64
    }

    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let range = self.slice_with_f64_and_f64(offset as f64, offset as f64 + buffer.len() as f64);
        let bytes =
            range.and_then(|range| FileReaderSync::new()?.read_as_array_buffer(&range)).map_err(io_error)?;
        Ok(copy(&Uint8Array::new(&bytes), buffer))
    }
}

impl Source for ByteSource {
    fn size(&self) -> u64 {
        self.length() as u64
    }

    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        Ok(self.read(buffer, offset as f64).map_err(io_error)?.min(buffer.len()))
    }
}

fn copy(bytes: &Uint8Array, buffer: &mut [u8]) -> usize {
    let length = bytes.length() as usize;
    bytes.copy_to(&mut buffer[..length]);
    length
}

fn io_error(thrown: JsValue) -> io::Error {
    io::Error::other(
        thrown
            .dyn_ref::<js_sys::Error>()
            .map_or("unknown error".into(), |error| String::from(error.message())),
    )
}

/// A file's bytes as text, decoded as every input is.
#[wasm_bindgen(js_name = decodeFile)]
pub fn decode_file(bytes: &[u8]) -> String {
    text::decode(bytes).into_owned()
}
