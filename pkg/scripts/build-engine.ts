import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { WASM_TARGET, ensureWasmBindgen, ensureWasmTarget } from "./rust-tools.ts";
import { root, run } from "./shell.ts";

/** Compiles the crate, and generates its bindings and types in pkg/generated. */
export function buildEngine({ quick }: { quick: boolean }): void {
  ensureWasmTarget();
  ensureWasmBindgen();
  const profile = quick ? "quick" : "release";
  run("cargo", ["build", "--locked", "--target", WASM_TARGET, "--profile", profile]);

  const compiled = resolve(
    root,
    process.env.CARGO_TARGET_DIR ?? "target",
    WASM_TARGET,
    profile,
    "faultlens.wasm",
  );
  const output = ["--target", "web", "--out-dir", "pkg/generated", "--out-name", "engine"];
  const trimming = [
    "--omit-default-module-path",
    "--remove-producers-section",
    ...(quick ? [] : ["--remove-name-section"]),
  ];
  run("wasm-bindgen", [compiled, ...output, ...trimming]);
  // It types the module's exports, whereas the bundles import the file as bytes.
  rmSync(join(root, "pkg/generated/engine_bg.wasm.d.ts"));
}
