/** Installs what the Rust toolchain lacks for this project. */
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { cache, outputOf, root, run } from "./shell.ts";

export const WASM_TARGET = "wasm32-unknown-unknown";

export function ensureWasmTarget(): void {
  const libraries = outputOf("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]);
  if (libraries === undefined) throw new Error("Building faultlens needs Rust: see https://rustup.rs");
  if (!existsSync(libraries)) run("rustup", ["target", "add", WASM_TARGET]);
}

export function ensureLinters(): void {
  if (!outputOf("cargo", ["fmt", "--version"])) run("rustup", ["component", "add", "rustfmt"]);
  if (!outputOf("cargo", ["clippy", "--version"])) run("rustup", ["component", "add", "clippy"]);
}

/** Puts wasm-bindgen's test runner on PATH. Its version must be that of the crate, so it gets a folder of its own. */
export function ensureWasmTestRunner(): void {
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(
    readFileSync(join(root, "Cargo.lock"), "utf8"),
  )?.[1];
  const home = join(cache, `wasm-bindgen-${version}`);
  process.env.PATH = join(home, "bin") + delimiter + process.env.PATH;
  const program = "wasm-bindgen-test-runner";
  if (outputOf(program, ["--version"]) === `${program} ${version}`) return;

  console.error(`Installing ${program} ${version} in ${home}. This takes a few minutes, once.`);
  run("cargo", ["install", `wasm-bindgen-cli@${version}`, "--root", home, "--bin", program], {
    // It runs for a moment, so compiling it quickly matters more than its speed.
    env: { ...process.env, CARGO_PROFILE_RELEASE_OPT_LEVEL: "1" },
  });
}
