// Puts all the probes into one file of running code.
import type { Node } from "@babel/types";
import type MagicString from "magic-string";
import { endOf, isExport, startOf } from "../../syntax/nodes.ts";
import type { Path } from "../../syntax/walk.ts";
import { type Wrap, Wraps } from "../../syntax/wrap.ts";
import { RUNTIME_GLOBAL } from "../probe-marks.ts";
import { probeDecision } from "./decision-probes.ts";
import type { SourceDescription } from "./describe.ts";
import { countFunction, traceFunction } from "./function-probes.ts";
import type { Outline, Site } from "./outline.ts";
import type { Pairing } from "./pairing.ts";
import { catchProbe, loopProbe, opens, statementProbe } from "./statement-probes.ts";
import { INITIALISE, markedProbe, PROBES } from "./variables.ts";

export interface PairedSource {
  description: SourceDescription;
  pairing: Pairing;
}

/** Ending with a declaration keeps the value of a script, which is that of its last expression. */
function moduleWrap({ program: { body } }: Outline, key: string, slots: number): Wrap | undefined {
  const [first, last] = [body[0], body.at(-1)];
  if (!first || !last) return undefined;
  const probes = `${RUNTIME_GLOBAL}(${JSON.stringify(key)},${slots},${INITIALISE})`;
  const before = `;var ${PROBES};function ${INITIALISE}(){return ${PROBES}||(${PROBES}=${probes})}${INITIALISE}().loading();`;
  return { from: startOf(first), before, to: endOf(last), after: `;var{}=(${PROBES}.loaded(),0);` };
}

class Prober {
  readonly wraps = new Wraps();
  slots = 0;
  /** The bodies of the functions that have a probe, with the original that each counts. */
  readonly #bodies = new Map<Node, Site>();

  constructor(private readonly traces: boolean) {}

  probe(source: PairedSource): void {
    this.#functions(source);
    this.#statements(source);
    this.#decisions(source);
  }

  /** An import cycle can call a hoisted function before its module has run, so its first probe sets up the rest. */
  #probesAt(path: Path): string {
    let outer = path;
    for (; outer.parent && outer.parent.parent && !isExport(outer.parent.node); outer = outer.parent) {
      if (this.#bodies.has(outer.node)) return PROBES;
    }
    return outer.node.type === "FunctionDeclaration" ? `${INITIALISE}()` : PROBES;
  }

  #functions({ description: { outline }, pairing }: PairedSource): void {
    for (const [site, { path }] of pairing.functions) {
      if (this.#bodies.has(path.node.body)) continue;
      this.#bodies.set(path.node.body, site);
      const stepper = pairing.steppers.get(site)?.path.node;
      // Here there is room for a parenthesis, which saves a call on every call.
      const probes = this.#probesAt(path) === PROBES ? PROBES : `(${PROBES}||${INITIALISE}())`;
      const probe = { path, original: site.path.node, slot: this.slots + site.index, probes, stepper };
      (this.traces ? traceFunction : countFunction)(probe, this.wraps.add);
    }
    this.slots += outline.functions.length;
  }

  #statements({ description: { outline, openings }, pairing }: PairedSource): void {
    for (const [site, { path }] of pairing.statements) {
      const slot = this.slots + site.index;
      const probes = this.#probesAt(path);
      const lap = loopProbe(path, `${probes}.lap(${slot})`);
      const { owner } = site;
      const body = owner && pairing.functions.get(owner)?.path.node.body;
      // A loop needs its own counter, which says whether it has begun again.
      const shares =
        body && this.#bodies.get(body) === owner && !lap && !openings.has(owner) && opens(body, path);
      if (shares) openings.set(owner, site);
      const count = shares ? undefined : statementProbe(path, `${probes}.count(${slot})`);
      for (const wrap of [count, lap, catchProbe(path, probes)]) if (wrap) this.wraps.add(...wrap);
    }
    this.slots += outline.statements.length;
  }

  #decisions({ description: { outline, lookups, probed }, pairing }: PairedSource): void {
    const branches = outline.decisions.filter(({ arms }) => arms.length > 0);
    for (const decision of [...branches, ...lookups.keys()]) {
      const slot = this.slots;
      this.slots += decision.arms.length || 1;
      const pair = pairing.decisions.get(decision);
      if (
        pair &&
        probeDecision({ ...pair, slot, probes: this.#probesAt(pair.compiled.path), add: this.wraps.add })
      )
        probed.add(decision);
    }
  }
}

export function insertProbes(
  code: string,
  compiled: Outline,
  sources: PairedSource[],
  { key, traces }: { key: string; traces: boolean },
): MagicString {
  const prober = new Prober(traces);
  for (const source of sources) prober.probe(source);
  const { wraps, slots } = prober;
  // A file that only passes on other modules' exports has no counter, but the engine must know it.
  const around = sources.length > 0 && moduleWrap(compiled, key, slots);
  if (around) wraps.add(compiled.program, around);
  return wraps.applyTo(code, compiled.program, (text) => markedProbe(text, key));
}
