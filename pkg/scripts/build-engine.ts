import { rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Plugin } from "esbuild";
import { WASM_TARGET, ensureWasmBindgen, ensureWasmTarget } from "./rust-tools.ts";
import { root, run } from "./shell.ts";

const FAST = join(root, "pkg/generated");
export const COMPACT = join(FAST, "compact");

/** Compiles the crate twice, with its bindings and types: for speed in Node, and for size in browsers. */
export function buildEngine({ quick }: { quick: boolean }): void {
  ensureWasmTarget();
  ensureWasmBindgen();
  compile(quick ? "quick" : "release", FAST);
  compile(quick ? "quick" : "compact", COMPACT);
}

/** Makes a bundle use the compact engine. Bindings fit only the module that they were generated from. */
export const compactEngine: Plugin = {
  name: "compact-engine",
  setup(bundler) {
    const filter = /\/generated\/(engine\.js|engine_bg\.wasm)$/;
    bundler.onResolve({ filter }, ({ path }) => ({ path: join(COMPACT, basename(path)) }));
  },
};

function compile(profile: string, folder: string): void {
  run("cargo", ["build", "--locked", "--target", WASM_TARGET, "--profile", profile]);
  const compiled = resolve(
    root,
    process.env.CARGO_TARGET_DIR ?? "target",
    WASM_TARGET,
    profile,
    "faultlens.wasm",
  );
  const output = [
    "--target",
    "web",
    "--out-dir",
    folder,
    "--out-name",
    "engine",
    "--omit-default-module-path",
  ];
  const trimming = profile === "quick" ? [] : ["--remove-name-section", "--remove-producers-section"];
  run("wasm-bindgen", [compiled, ...output, ...trimming]);
  // It types the module's exports, whereas the bundles import the file as bytes.
  rmSync(join(folder, "engine_bg.wasm.d.ts"));
}
