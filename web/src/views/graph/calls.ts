import { html, svg, type SVGTemplateResult, type TemplateResult } from "lit";
import type { CallEdge } from "../../../../pkg/generated/engine.js";
import type { Layout } from "./layout.ts";

/** The calls that lead to a suspect, however far back. */
export function pathTo(calls: CallEdge[], suspect: number): Set<CallEdge> {
  const [path, reached] = [new Set<CallEdge>(), new Set([suspect])];
  // A set's iterator also visits what is added on the way.
  for (const callee of reached) {
    for (const call of calls.filter((call) => call.callee === callee && call.caller !== suspect)) {
      path.add(call);
      reached.add(call.caller);
    }
  }
  return path;
}

/** Arrows beside the suspects, from caller to callee. Those that lead to the active suspect stand out. */
export function renderCalls(calls: CallEdge[], layout: Layout, active: number): SVGTemplateResult {
  const path = pathTo(calls, active);
  const arrow = (call: CallEdge): SVGTemplateResult => {
    const [from, to] = [layout.box("suspects", call.caller), layout.box("suspects", call.callee)];
    // Calls leave below the middle of a node and arrive above it, clear of the tests' edges.
    const [x, y0, y1] = [from.x + from.width, from.y + from.height * 0.8, to.y + to.height * 0.2];
    const bulge = x + Math.min(layout.gap, 22 + 16 * Math.abs(call.caller - call.callee));
    return svg`<g class="call ${path.has(call) ? "on-path" : ""}">
      <path class=${call.direct ? "" : "indirect"} d="M${x} ${y0}C${bulge} ${y0} ${bulge} ${y1} ${x + 6} ${y1}" />
      <polygon points="${x},${y1} ${x + 8},${y1 - 4} ${x + 8},${y1 + 4}" />
    </g>`;
  };
  return svg`${calls.toSorted((a, b) => Number(path.has(a)) - Number(path.has(b))).map(arrow)}`;
}

export function callsLegend(): TemplateResult {
  const sample = (kind: string): TemplateResult =>
    html`<svg width="22" height="8" aria-hidden="true"><path class=${kind} d="M0 4h22" /></svg>`;
  return html`<span class="legend">${sample("")} calls ${sample("indirect")} through other code</span>`;
}
