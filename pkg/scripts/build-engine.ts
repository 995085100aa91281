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

const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");

/** The arguments for cargo. */
function compile(profile: string, ...flags: string[]): string[] {
  const engine = ["--locked", "--package=faultlens", "--lib", "--target", WASM_TARGET, "--profile", profile];
  return ["rustc", ...engine, ...flags, "--", ...LESS_COPYING.map((flag) => `-Cllvm-args=${flag}`)];
}

function writeBindings(targetFolder: string, profile: string, folder: string): void {
  const compiled = join(targetFolder, WASM_TARGET, profile, "faultlens.wasm");
  const generated = join(root, folder);
  run("cargo", [
    "run",
    ...BINDINGS_PROGRAM,
    "--",
    compiled,
    generated,
    ...(profile === "quick" ? [] : ["--strip"]),
  ]);
  // It types the module's exports, whereas the bundles import the file as bytes.
  rmSync(join(generated, "engine_bg.wasm.d.ts"));
}

/**
 * Compiles the crate to WebAssembly, and writes it with its bindings and types to pkg/generated. The page gets an
 * engine without what only running tests needs.
 */
export async function buildEngine({ quick }: { quick: boolean }): Promise<void> {
  ensureWasmTarget();
  const [profile, pageTarget] = [quick ? "quick" : "release", join(target, "for-page")];
  const forPage = compile("page", "--no-default-features", `--target-dir=${pageTarget}`);
  const others = quick ? [] : [["build", ...BINDINGS_PROGRAM], forPage];
  const compiling = Promise.all(others.map((values) => runInBackground("cargo", values)));
  run("cargo", compile(profile));
  await compiling;
  writeBindings(target, profile, "pkg/generated");
  writeBindings(quick ? target : pageTarget, quick ? profile : "page", "pkg/generated/page");
}
