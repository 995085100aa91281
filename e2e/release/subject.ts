/** A built copy of faultlens, and the inputs that it is asked about. */
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Api from "faultlens";
import { bugsJsArchive } from "../support/bugsjs-archive.ts";
import { type Finished, root, scratchFolder } from "../support/cli.ts";
import { dataPath } from "../support/data.ts";

export interface Subject {
  api: typeof Api;
  browserApi: object;
  cli(...args: string[]): Finished;
}

/** `checkout` is a copy of the project that has been built. */
export async function subjectAt(checkout: string): Promise<Subject> {
  const built = (name: string) => join(checkout, "pkg/dist", name);
  // An empty folder, so that no command finds a run file or a project of its own.
  const cwd = scratchFolder();
  return {
    api: await import(pathToFileURL(built("node.js")).href),
    browserApi: await import(pathToFileURL(built("browser.js")).href),
    cli: (...args) =>
      spawnSync(process.execPath, [built("cli.js"), ...args], { cwd, encoding: "utf8", maxBuffer: 1 << 30 }),
  };
}

export const fixture = (name: string): string => join(root, "crate/tests/fixtures", name);

/** The example project as the release recorded it under each runner, and once saved with a selection and a baseline. */
export const RUN_FILES = ["mocha", "jest", "vitest", "node-test", "saved"];

export const runFile = (name: string): string => join(root, "e2e/release/runs", `${name}.json.gz`);

export const SAMPLE = join(root, "docs/samples/run-v1.json");

export const DIARY = join(scratchFolder({ "Diary-1.zip": bugsJsArchive() }), "Diary-1.zip");

export const OWN_INPUTS: Record<string, string[]> = {
  ...Object.fromEntries(RUN_FILES.map((name) => [name, [runFile(name)]])),
  sample: [SAMPLE],
  bugsjs: [DIARY],
  tcm: [fixture("clock.tcm")],
  gzoltar: [fixture("gzoltar")],
  "wide table": [fixture("wide.csv")],
  "long table": [fixture("long.csv")],
  "lcov and Mocha": [fixture("lcov.info"), fixture("mocha.json")],
  "lcov and JUnit": [fixture("lcov.info"), fixture("junit-vitest.xml")],
};

export function realInputs(): Record<string, string[]> {
  const inputs = [
    ["bugsjs/Express-5.zip"],
    ["bugsjs/Hessian.js-2.zip"],
    ["defects4j/Csv-4.json"],
    ["worked/thesis-table-1.json"],
    ["matrices/cart.tcm"],
    ["shop/files/nyc-per-test"],
    ["shop/files/mocha-hook-cumulative"],
    ["shop/files/lcov/lcov.info", "shop/files/jest/results.json"],
  ];
  return Object.fromEntries(inputs.map((paths) => [paths.join(" "), paths.map((path) => dataPath(path))]));
}
