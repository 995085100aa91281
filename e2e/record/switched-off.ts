/** Compiles the switches of experiments into a whole file, for checks that they do nothing while off. */
import { findEdits } from "../../pkg/src/experiments/edits/find-edits.ts";
import { withSwitches } from "../../pkg/src/experiments/edits/switches.ts";
import { AGENT_GLOBAL } from "../../pkg/src/harness/protocol.ts";
import { parseSource } from "../../pkg/src/syntax/parse.ts";

const AGENT = `;globalThis.${AGENT_GLOBAL} = { step() {}, isOn: () => false, pass: (value) => value };`;

/** Each place that can have a switch gets one, with its last edit. More edits would only be more code that is off. */
export function withEverySwitchOff(file: string, source: string): { code: string; count: number } {
  const edits = findEdits(file, source, [{ line: 1, endLine: Infinity }]).filter(({ site }) => site);
  const bySite = new Map(edits.map((edit, id) => [JSON.stringify(edit.site), { ...edit, id }]));
  const code = withSwitches(file, source, [...bySite.values()]);
  const start = parseSource(file, code).body[0]?.start ?? code.length;
  return { code: code.slice(0, start) + AGENT + code.slice(start), count: bySite.size };
}
