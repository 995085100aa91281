//! Usage: faultlens-bindings ENGINE.wasm FOLDER [--strip]
//!
//! Does what the `wasm-bindgen` command does, without the minutes that it takes to compile that command's test runner.

use std::env;
use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [engine, folder, flags @ ..] = &arguments[..] else {
        return Err("Name the compiled engine and the folder to write to.".into());
    };
    let strip = flags == ["--strip"];
    Bindgen::new()
        .input_path(engine)
        .out_name("engine")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(strip)
        .remove_producers_section(strip)
        .generate(folder)?;
    Ok(())
}
