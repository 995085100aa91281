import { html, svg, type SVGTemplateResult, type TemplateResult } from "lit";
import type { CallEdge } from "../../../../pkg/generated/engine.js";
import type { Suspect } from "../../state/snapshot.ts";
import { icon } from "../../ui/icons.ts";
import type { Layout } from "./layout.ts";
import { pathTo } from "./path.ts";

/** Arrows beside the suspects, from caller to callee. Those that lead to the active suspect stand out. */
export function renderCalls(calls: CallEdge[], layout: Layout, active: number): SVGTemplateResult {
  const path = new Set(pathTo(calls, active));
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

/** The same path in words, with a gap where it goes through other code. */
export function renderPath(calls: CallEdge[], suspects: Suspect[], selected: number): TemplateResult {
  const path = pathTo(calls, selected);
  const name = (position: number): TemplateResult => html`<code>${suspects[position]?.name}</code>`;
  const step = ({ callee, direct }: CallEdge): TemplateResult =>
    html` ${icon("forward")}${direct ? "" : html` … ${icon("forward")}`} ${name(callee)}`;
  const words = path[0]
    ? html`<span class="muted">Path of calls:</span> ${name(path[0].caller)}${path.map(step)}`
    : html`<span class="muted">None of these calls</span> ${name(selected)}`;
  const sample = (kind: string): TemplateResult =>
    html`<svg width="22" height="8" aria-hidden="true"><path class=${kind} d="M0 4h22" /></svg>`;
  return html`<div class="route">
    <p class="clip start"><bdi>${words}</bdi></p>
    <span class="legend">${sample("")} calls ${sample("indirect")} through other code</span>
  </div>`;
}
