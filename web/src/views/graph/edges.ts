import { svg, type SVGTemplateResult } from "lit";
import type { Graph, GraphStage } from "../../../../pkg/generated/engine.js";
import type { Suspect } from "../../state/snapshot.ts";
import { heatColour } from "../../styles/tokens.ts";
import { brief } from "../../ui/format.ts";
import { type Column, curve, type Layout, type Side } from "./layout.ts";

export interface NodeId {
  column: Column;
  index: number;
}

interface Edge {
  side: Side;
  node: number;
  suspect: number;
  weight: number;
}

/** Faint, except for those of the `active` node, which also carry their weights. */
export function renderEdges(
  graph: Graph,
  suspects: Suspect[],
  layout: Layout,
  active?: NodeId,
  stage?: GraphStage,
): SVGTemplateResult[] {
  const edgesOf = (side: Side): Edge[] =>
    graph[side].nodes.flatMap(({ counts }, node) =>
      counts.flatMap((count, suspect) => {
        const stepped = side === "failing" ? stage?.edges[suspect]?.[node] : undefined;
        return count > 0 ? [{ side, node, suspect, weight: stepped ?? count }] : [];
      }),
    );
  const isActive = ({ side, node, suspect }: Edge): boolean =>
    active?.column === "suspects"
      ? active.index === suspect
      : active?.column === side && active.index === node;
  const [failing, passing] = [edgesOf("failing"), edgesOf("passing")];
  const heaviest = Math.max(...(stage ? failing : [...failing, ...passing]).map(({ weight }) => weight));
  const shape = ({ side, node, suspect }: Edge): ReturnType<typeof curve> =>
    side === "failing"
      ? curve(layout.box(side, node), layout.box("suspects", suspect))
      : curve(layout.box("suspects", suspect), layout.box(side, node));
  // The graph techniques put no weight on passing tests' edges.
  const isWeighed = ({ side }: Edge): boolean => !stage || side === "failing";

  // The edges of a lone failing test never cross, so there is room for every weight.
  const labelsAll = stage !== undefined && graph.failing.nodes.length === 1;

  const line = (edge: Edge): SVGTemplateResult => {
    const share = stage
      ? Math.sqrt(edge.weight / heaviest)
      : Math.log1p(edge.weight) / Math.log1p(Math.max(heaviest, 20));
    const width = isWeighed(edge) ? 0.5 + 5.5 * share : 1;
    const colour =
      edge.side === "failing" ? heatColour(0.25 + 0.75 * (suspects[edge.suspect]?.heat ?? 0)) : "var(--pass)";
    return svg`<path class=${edge.side} d=${shape(edge).path} .style=${`stroke:${colour};stroke-width:${width}px`} />`;
  };
  const label = (edge: Edge): SVGTemplateResult => {
    // Labels go to the end where the edges have fanned out.
    const onLeft = !labelsAll && (edge.side === "failing") === (active?.column === "suspects");
    const { x, y } = shape(edge).at(onLeft ? 0.14 : 0.86);
    return svg`<text x=${x} y=${y}>${brief(edge.weight)}${stage ? "" : "×"}</text>`;
  };
  const edges = [...passing, ...failing];
  const lit = edges.filter(isActive);
  const labelled = labelsAll ? failing : lit.filter(isWeighed);
  return [
    svg`<g>${edges.map(line)}</g>`,
    svg`<g class="active">${lit.map(line)}</g>`,
    svg`<g>${labelled.map(label)}</g>`,
  ];
}
