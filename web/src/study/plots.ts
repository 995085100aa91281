/** The distribution of ranks, as curves and as bands. */
import { type TemplateResult, html, svg } from "lit";
import type { Evaluation, Summary } from "../../../pkg/generated/engine.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [560, 280, 42, 14, 10, 40];
const SHARES = [0, 0.25, 0.5, 0.75, 1];
const RANKS = [1, 3, 5, 10, 30, 100, 300, 1e3, 3e3, 1e4, 1e5, 1e6];
/** After Okabe and Ito. Each curve has its own dashes too, so that colour is never the only cue. */
const COLOURS = ["var(--accent)", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
const DASHES = ["none", "7 3", "2 3", "10 3 2 3", "4 4"];
const BANDS = ["Rank 1", "Up to 3", "Up to 5", "Up to 10", "Past 10"];

/** For each technique, the share of bugs whose fault is within the first so many ranks. */
export function curves({ distributions }: Evaluation): TemplateResult {
  const series = Object.entries(distributions);
  const last = Math.max(10, ...series.map(([, steps]) => steps.at(-1)?.[0] ?? 1)) * 1.15;
  const x = (rank: number): number => LEFT + (Math.log(rank) / Math.log(last)) * (WIDTH - LEFT - RIGHT);
  const y = (share: number): number => TOP + (1 - share) * (HEIGHT - TOP - BOTTOM);
  const stroke = (index: number, path: string): TemplateResult =>
    svg`<path class="curve" d=${path} stroke=${COLOURS[index % COLOURS.length]}
      stroke-dasharray=${DASHES[index % DASHES.length]} />`;
  const stairs = (steps: [number, number][]): string =>
    `M${x(1)} ${y(0)}${steps.map(([rank, share]) => `H${x(rank)}V${y(share)}`).join("")}H${x(last)}`;
  const shareLine = (share: number): TemplateResult =>
    svg`<path class="grid" d="M${LEFT} ${y(share)}H${x(last)}" />
      <text x=${LEFT - 7} y=${y(share) + 4} text-anchor="end">${share * 100}%</text>`;
  const rankLine = (rank: number): TemplateResult =>
    svg`<path class="grid" d="M${x(rank)} ${TOP}V${y(0) + 4}" />
      <text x=${x(rank)} y=${y(0) + 17} text-anchor="middle">${rank}</text>`;
  return html`<figure>
    <figcaption><h2>Bugs found within a rank</h2></figcaption>
    <svg
      viewBox="0 0 ${WIDTH} ${HEIGHT}"
      role="img"
      aria-label="The share of bugs found within each rank, by technique"
    >
      ${SHARES.map(shareLine)}${RANKS.filter((rank) => rank < last).map(rankLine)}
      <text x=${(LEFT + x(last)) / 2} y=${HEIGHT - 4} text-anchor="middle">Rank (logarithmic)</text>
      ${series.map(([, steps], index) => stroke(index, stairs(steps)))}
    </svg>
    <ul class="legend">
      ${series.map(([technique], index) => html`<li><svg width="26" height="10" aria-hidden="true">${stroke(index, "M0 5H26")}</svg>${technique}</li>`)}
    </ul>
  </figure>`;
}

/** For each technique, how many bugs fall in each band of ranks. */
export function bands({ summary }: Evaluation): TemplateResult {
  return html`<figure>
    <figcaption><h2>Bugs by rank</h2></figcaption>
    <dl class="bands">
      ${Object.entries(summary).map(
        ([technique, one]) =>
          html`<dt class="clip">${technique}</dt>
            <dd>${segments(one)}</dd>`,
      )}
    </dl>
    <ul class="legend">
      ${BANDS.map((name, band) => html`<li><span class="swatch band-${band}"></span>${name}</li>`)}
    </ul>
  </figure>`;
}

function segments({ top1, top3, top5, top10, bugs }: Summary): (TemplateResult | undefined)[] {
  return [top1, top3, top5, top10, bugs].map((upTo, band, all) => {
    const count = upTo - (all[band - 1] ?? 0);
    if (count === 0) return undefined;
    return html`<span class="band-${band}" .style=${`flex-grow:${count}`} title="${BANDS[band]}: ${count}"
      >${count}</span
    >`;
  });
}
