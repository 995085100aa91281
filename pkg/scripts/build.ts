/** Usage: build.ts [--quick] [STEP...]. With no step named, runs them all. */
import { parseArgs } from "node:util";
import { buildEngine } from "./build-engine.ts";
import { buildPackage, buildTypes } from "./build-package.ts";
import { buildRecorder } from "./build-recorder.ts";
import { buildExample } from "./build-example.ts";
import { buildWeb } from "./build-web.ts";
import { buildSite } from "./build-site.ts";

const steps: Record<string, (options: { quick: boolean }) => void | Promise<void>> = {
  engine: buildEngine,
  package: buildPackage,
  recorder: buildRecorder,
  example: buildExample,
  web: buildWeb,
  site: buildSite,
  types: buildTypes,
};

const { values, positionals } = parseArgs({
  options: { quick: { type: "boolean", default: false } },
  allowPositionals: true,
});
for (const name of positionals.length > 0 ? positionals : Object.keys(steps)) {
  const step = steps[name];
  if (!step) throw new Error(`There is no step "${name}". The steps are: ${Object.keys(steps).join(", ")}.`);
  await step(values);
}
