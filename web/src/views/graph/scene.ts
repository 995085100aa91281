/** The graph's nodes are buttons over an SVG of edges, so the keyboard and screen readers reach them all. */
import { html, nothing, type TemplateResult } from "lit";
import type { Graph, GraphStage, Slice } from "../../../../pkg/generated/engine.js";
import type { Session } from "../../state/session.ts";
import type { Suspect } from "../../state/snapshot.ts";
import { heatColour } from "../../styles/tokens.ts";
import { baseName, brief, counted, grouped, location, scoreText } from "../../ui/format.ts";
import { icon } from "../../ui/icons.ts";
import { bundleName, outcomeMark, rankText } from "../../ui/parts.ts";
import { renderCalls } from "./calls.ts";
import { type NodeId, renderEdges } from "./edges.ts";
import { type Column, type Layout, placed, type Side } from "./layout.ts";
import { pathTo } from "./path.ts";

export interface Drawing {
  session: Session;
  suspects: Suspect[];
  slice: Slice;
  /** The id and the name of the technique that ranked the suspects. */
  technique: string;
  rankedBy: string;
  graph: Graph;
}

export interface Interaction {
  selected?: number;
  hovered?: NodeId;
  stage?: GraphStage;
  hover(node?: NodeId): void;
  activate(node: NodeId): void;
}

interface Look {
  classes: string;
  title: string;
  style?: string;
  pressed?: boolean;
  content: TemplateResult;
}

export function renderScene(drawing: Drawing, layout: Layout, interaction: Interaction): TemplateResult {
  const { graph, suspects, slice } = drawing;
  const { hovered, stage, hover, activate } = interaction;
  const selected = suspects.findIndex(({ id }) => id === interaction.selected);
  const active: NodeId = hovered ?? { column: "suspects", index: selected };

  const column = (column: Column, heading: string, looks: Look[], footnote = ""): TemplateResult => {
    const [first, last] = [layout.box(column, 0), layout.box(column, looks.length - 1)];
    const node = ({ classes, title, style = "", pressed, content }: Look, index: number): TemplateResult => {
      const id = { column, index };
      const enter = (): void => hover(id);
      const leave = (): void => hover(undefined);
      return html`<button
        class="node ${classes} ${hovered && !areJoined(graph, hovered, id) ? "apart" : ""}"
        title=${title}
        aria-pressed=${pressed ?? nothing}
        .style=${`${placed(layout.box(column, index))};${style}`}
        @click=${() => activate(id)}
        @pointerenter=${enter}
        @pointerleave=${leave}
        @focus=${enter}
        @blur=${leave}
      >
        ${content}
      </button>`;
    };
    return html`<div class="column" role="group" aria-label=${heading}>
      <h3 .style=${placed({ ...first, y: 14, height: 24 })}>${heading}</h3>
      ${looks.map(node)}
      <p class="muted" .style=${placed({ ...last, y: last.y + last.height + 12 })}>${footnote}</p>
    </div>`;
  };
  const tests = (side: Side, heading: string): TemplateResult => {
    const { elsewhere } = graph[side];
    return column(
      side,
      heading,
      testLooks(drawing, side),
      elsewhere > 0 ? `${counted(elsewhere, `${side} test`)} ran none of these` : "",
    );
  };

  return html`<svg width=${layout.width} height=${layout.height} aria-hidden="true">
      ${renderEdges(graph, suspects, layout, active, stage)}
      ${renderCalls(graph.calls, layout, active.column === "suspects" ? active.index : selected)}
    </svg>
    ${tests("failing", "Failing tests")}
    ${column(
      "suspects",
      `Top ${slice.level}s by ${drawing.rankedBy}`,
      suspects.map((suspect, index) => suspectLook(drawing, suspect, index === selected, stage, index)),
    )}
    ${tests("passing", "Passing tests")}`;
}

function areJoined(graph: Graph, a: NodeId, b: NodeId): boolean {
  if (a.column === b.column)
    return (
      a.index === b.index ||
      (a.column === "suspects" && pathTo(graph.calls, a.index).some(({ caller }) => caller === b.index))
    );
  const [test, suspect] = a.column === "suspects" ? [b, a] : [a, b];
  return (
    test.column !== "suspects" &&
    suspect.column === "suspects" &&
    (graph[test.column].nodes[test.index]?.counts[suspect.index] ?? 0) > 0
  );
}

function suspectLook(
  { technique, graph, suspects }: Drawing,
  suspect: Suspect,
  pressed: boolean,
  stage: GraphStage | undefined,
  index: number,
): Look {
  const value = stage?.values[index] ?? null;
  const callers = graph.calls
    .filter(({ callee }) => callee === index)
    .map(({ caller }) => suspects[caller]?.name);
  const marked = suspect.faulty || graph.changed[index];
  return {
    classes: "suspect",
    title: `${suspect.name}\n${location(suspect)}\nRun by ${grouped(suspect.ef)} failing and ${counted(suspect.ep, "passing test")}${callers.length > 0 ? `\nReached from ${callers.join(", ")}` : ""}`,
    style: `--heat:${heatColour(suspect.heat)}`,
    pressed,
    content: html`<span class="clip mono">${suspect.name}</span>
      <span class="number ${stage ? "weight" : ""}"
        >${stage ? (value === null ? "" : brief(value)) : scoreText(suspect.score, technique)}</span
      >
      <small class="clip ${marked ? "" : "start"}"
        ><bdi
          >${suspect.faulty ? html`<b>known fault</b> ` : nothing}${graph.changed[index] ? html`<b class="changed">changed</b> ` : nothing}${baseName(location(suspect))}</bdi
        ></small
      >
      <small class="number">rank ${rankText(suspect)}</small>`,
  };
}

function testLooks({ graph, session, suspects }: Drawing, side: Side): Look[] {
  const { nodes, merged } = graph[side];
  return nodes.map((bundle, index) => {
    const isRest = merged && index === nodes.length - 1;
    const folded = isRest || bundle.tests.length > 1;
    const name = isRest ? counted(bundle.tests.length, "other test") : bundleName(bundle, session, side);
    const reached = suspects.filter((_, column) => bundle.counts[column]).map((suspect) => suspect.name);
    return {
      classes: `test ${side} ${folded ? "folded" : ""}`,
      title: `${name}\nRan ${isRest ? "some of " : ""}${reached.join(", ")}${folded ? "\nClick to open" : ""}`,
      content: html`${outcomeMark(side === "failing")}<span class="clip ${folded ? "" : "start"}"
          ><bdi>${name}</bdi></span
        >${folded ? icon("plus") : nothing}`,
    };
  });
}
