// Puts all the probes into one file of running code.
import type { Node } from "@babel/types";
import type MagicString from "magic-string";
import { endOf, isExport, startOf } from "../../syntax/nodes.ts";
import type { Path } from "../../syntax/walk.ts";
import { type Wrap, Wraps } from "../../syntax/wrap.ts";
import { RUNTIME_GLOBAL } from "../probe-marks.ts";
import type { Settings } from "../settings.ts";
import { probeDecision } from "./decision-probes.ts";
import type { Decision } from "./decisions.ts";
import type { SourceDescription } from "./describe.ts";
import { probeCatch, probeErrorHandler } from "./error-probes.ts";
import { countFunction, traceFunction } from "./function-probes.ts";
import type { Outline } from "./outline.ts";
import type { Pairing } from "./pairing.ts";
import { SharedCounters } from "./shared-counters.ts";
import { loopProbe, statementProbe } from "./statement-probes.ts";
import { INITIALISE, markedProbe, PROBES } from "./variables.ts";

export interface PairedSource {
  description: SourceDescription;
  pairing: Pairing;
}

/** Ending with a declaration keeps the value of a script, which is that of its last expression. */
function moduleWrap(
  { program: { body } }: Outline,
  key: string,
  slots: number,
  stacks: boolean,
): Wrap | undefined {
  const [first, last] = [body[0], body.at(-1)];
  if (!first || !last) return undefined;
  const probes = `${RUNTIME_GLOBAL}(${JSON.stringify(key)},${slots},${INITIALISE},${stacks})`;
  const before = `;var ${PROBES};function ${INITIALISE}(){return ${PROBES}||(${PROBES}=${probes})}${INITIALISE}().loading();`;
  return { from: startOf(first), before, to: endOf(last), after: `;var{}=(${PROBES}.loaded(),0);` };
}

class Prober {
  readonly wraps = new Wraps();
  slots = 0;
  /** The bodies of the functions that have a probe. */
  readonly #bodies = new Set<Node>();

  constructor(private readonly settings: Settings) {}

  probe(source: PairedSource): void {
    const { outline, lookups } = source.description;
    const decisions = new Map<Decision, number>();
    let slot = this.slots + outline.functions.length + outline.statements.length;
    for (const decision of [...outline.decisions.filter(({ arms }) => arms.length > 0), ...lookups.keys()]) {
      decisions.set(decision, slot);
      slot += decision.arms.length || 1;
    }
    const shared = new SharedCounters();
    for (const [decision, first] of decisions) {
      const { compiled, inverted } = source.pairing.decisions.get(decision) ?? {};
      if (compiled?.path.node.type === "IfStatement")
        shared.noteIf(
          { ...compiled.path, node: compiled.path.node },
          first + Number(inverted),
          first + Number(!inverted),
        );
    }
    // Of the wraps around one node, those that are added first go outermost.
    this.#functions(source, shared);
    this.#statements(source, shared);
    this.#decisions(source, decisions);
    this.slots = slot;
  }

  /** An import cycle can call a hoisted function before its module has run, so its first probe sets up the rest. */
  #probesAt(path: Path): string {
    let outer = path;
    for (; outer.parent && outer.parent.parent && !isExport(outer.parent.node); outer = outer.parent) {
      if (this.#bodies.has(outer.node)) return PROBES;
    }
    return outer.node.type === "FunctionDeclaration" ? `${INITIALISE}()` : PROBES;
  }

  #functions({ pairing }: PairedSource, shared: SharedCounters): void {
    for (const [site, { path }] of pairing.functions) {
      if (this.#bodies.has(path.node.body)) continue;
      this.#bodies.add(path.node.body);
      const stepper = pairing.steppers.get(site)?.path.node;
      // Here there is room for a parenthesis, which saves a call on every call.
      const probes = this.#probesAt(path) === PROBES ? PROBES : `(${PROBES}||${INITIALISE}())`;
      const probe = { path, original: site.path.node, slot: this.slots + site.index, probes, stepper };
      if (this.settings.traces) traceFunction(probe, this.settings.stacks, this.wraps.add);
      else countFunction(probe, this.wraps.add);
      shared.noteBody(path.node.body, probe.slot);
      probeErrorHandler(path, this.#probesAt(path), this.wraps.add);
    }
  }

  #statements(
    { description: { outline, sharedCounters }, pairing }: PairedSource,
    shared: SharedCounters,
  ): void {
    for (const [site, { path }] of pairing.statements) {
      const slot = this.slots + outline.functions.length + site.index;
      const probes = this.#probesAt(path);
      const lap = loopProbe(path, `${probes}.lap(${slot})`);
      // A loop needs its own counter, which says whether it has begun again.
      const counter = lap ? undefined : shared.of(path);
      if (counter === undefined) shared.noteStatement(path, slot);
      else sharedCounters.push([counter - this.slots, slot - this.slots]);
      const count = counter === undefined ? statementProbe(path, `${probes}.count(${slot})`) : undefined;
      for (const wrap of [count, lap]) if (wrap) this.wraps.add(...wrap);
      probeCatch(path, probes, this.wraps.add);
    }
  }

  #decisions({ description: { probed }, pairing }: PairedSource, slots: Map<Decision, number>): void {
    for (const [decision, slot] of slots) {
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
  key: string,
  settings: Settings,
): MagicString {
  const prober = new Prober(settings);
  for (const source of sources) prober.probe(source);
  const { wraps, slots } = prober;
  // A file that only passes on other modules' exports has no counter, but the engine must know it.
  const around = sources.length > 0 && moduleWrap(compiled, key, slots, settings.stacks);
  if (around) wraps.add(compiled.program, around);
  return wraps.applyTo(code, compiled.program, (text) => markedProbe(text, key));
}
