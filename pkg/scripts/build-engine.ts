import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { WASM_TARGET, ensureWasmTarget } from "./rust-tools.ts";
import { cache, root, run, runInBackground } from "./shell.ts";

/** Its own target folder lets it compile at the same time as the engine. */
const BINDINGS_PROGRAM = [
  "--quiet",
  "--locked",
  "--package=faultlens-bindings",
  "--profile=bindings",
  `--target-dir=${join(cache, "bindings")}`,
];

/** Less inlining and unrolling of the engine's own code keeps the page within its budget, and reads as fast. */
const LESS_COPYING = [
  "-inline-threshold=50",
  "-inlinehint-threshold=75",
  "-unroll-threshold=50",
  "-unroll-threshold-aggressive=50",
];

/** Compiles the crate to WebAssembly, and writes it with its bindings and types to pkg/generated. */
export async function buildEngine({ quick }: { quick: boolean }): Promise<void> {
  ensureWasmTarget();
  const profile = quick ? "quick" : "release";
  // The bindings program compiles meanwhile, on whatever cores a release build leaves idle.
  const compiling = quick ? undefined : runInBackground("cargo", ["build", ...BINDINGS_PROGRAM]);
  const engine = ["--locked", "--package=faultlens", "--lib", "--target", WASM_TARGET, "--profile", profile];
  run("cargo", ["rustc", ...engine, "--", ...LESS_COPYING.map((flag) => `-Cllvm-args=${flag}`)]);
  await compiling;

  const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
  const compiled = join(target, WASM_TARGET, profile, "faultlens.wasm");
  const generated = join(root, "pkg/generated");
  run("cargo", ["run", ...BINDINGS_PROGRAM, "--", compiled, generated, ...(quick ? [] : ["--strip"])]);
  // It types the module's exports, whereas the bundles import the file as bytes.
  rmSync(join(generated, "engine_bg.wasm.d.ts"));
}
