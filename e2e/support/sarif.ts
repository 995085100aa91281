import assert from "node:assert/strict";
import { createRequire } from "node:module";
import Ajv from "ajv";

const require = createRequire(import.meta.url);

/** The only run of a log that fits the published schema, and has what GitHub's code scanning requires besides. */
export function validSarif(text: string) {
  const log = JSON.parse(text);
  const ajv = new Ajv({ schemaId: "auto" }).addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
  const schema = require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  assert.ok(ajv.validate(schema, log), ajv.errorsText());

  const [run] = log.runs;
  assert.equal(run.columnKind, "utf16CodeUnits");
  for (const rule of run.tool.driver.rules) {
    for (const field of ["shortDescription", "fullDescription", "help"]) assert.ok(rule[field]?.text, field);
  }
  for (const { locations } of run.results) assert.ok(locations[0].physicalLocation.artifactLocation.uri);
  return run;
}
