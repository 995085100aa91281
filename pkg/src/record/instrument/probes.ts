// Puts all the probes into one file of running code.
import type { Node, Program } from "@babel/types";
import type MagicString from "magic-string";
import { RUNTIME_GLOBAL } from "../probe-marks.ts";
import { type AddWrap, countFunction, traceFunction } from "./function-probes.ts";
import type { Outline } from "./outline.ts";
import type { Pairing } from "./pairing.ts";
import { COUNTERS, INITIALISE, ProbeWriter, PROBES, type Wrap } from "./probe-writer.ts";
import { statementProbe } from "./statement-probes.ts";
import { childrenOf, endOf, startOf } from "./syntax.ts";

export interface PairedSource {
  original: Outline;
  pairing: Pairing;
}

/** The initialiser is a hoisted function, since an import cycle can call into a module before it has run. */
function moduleWrap({ body }: Program, key: string, slots: number): Wrap[] {
  const [first, last] = [body[0], body.at(-1)];
  if (!first || !last || slots === 0) return [];
  const probes = `${RUNTIME_GLOBAL}(${JSON.stringify(key)},${slots},${INITIALISE})`;
  const before =
    `;var ${PROBES},${COUNTERS};function ${INITIALISE}(){return ${COUNTERS}=(${PROBES}=${probes}).counters}` +
    `${COUNTERS}||${INITIALISE}();${PROBES}.loading();`;
  return [{ from: startOf(first), before, to: endOf(last), after: `;${PROBES}.loaded();` }];
}

export function insertProbes(
  code: string,
  program: Program,
  sources: PairedSource[],
  { key, traces }: { key: string; traces: boolean },
): MagicString {
  const wraps = new Map<Node, Wrap[]>();
  const add: AddWrap = (node, wrap) => wraps.set(node, [...(wraps.get(node) ?? []), wrap]);
  const guarded = (slot: number): string => `(${COUNTERS}||${INITIALISE}())[${slot}]++`;
  const probed = new Set<Node>();

  let base = 0;
  for (const { original, pairing } of sources) {
    for (const [site, { path }] of pairing.functions) {
      if (probed.has(path.node)) continue;
      probed.add(path.node);
      const slot = base + site.index;
      const stepper = pairing.steppers.get(site)?.path.node;
      // Starting with a name, a probe can't continue a previous line that has no semicolon.
      const probe = { path, original: site.path.node, slot, count: `void ${guarded(slot)}`, stepper };
      (traces ? traceFunction : countFunction)(probe, add);
    }
    base += original.functions.length;
    for (const [site, { path, owner }] of pairing.statements) {
      const slot = base + site.index;
      const initialised = !owner || probed.has(owner.path.node);
      const probe = statementProbe(path, initialised ? `${COUNTERS}[${slot}]++` : `void ${guarded(slot)}`);
      if (probe) add(...probe);
    }
    base += original.statements.length;
  }
  wraps.set(program, moduleWrap(program, key, base));

  const writer = new ProbeWriter(code);
  const visit = (node: Node): void => {
    const own = wraps.get(node);
    if (own) writer.nest(own, () => childrenOf(node).forEach(visit));
    else childrenOf(node).forEach(visit);
  };
  visit(program);
  return writer.finish();
}
