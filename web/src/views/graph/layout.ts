/** Three columns: failing tests, suspects and passing tests. Fixed places, so that the graph can never tangle. */
import type { Graph } from "../../../../pkg/generated/engine.js";

export type Side = "failing" | "passing";
export type Column = Side | "suspects";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Layout {
  width: number;
  height: number;
  /** The room between the suspects and the passing tests. */
  gap: number;
  box(column: Column, index: number): Box;
}

const MARGIN = 16;
const HEADING = 30;
const FOOTNOTE = 40;
const ROWS = { suspects: { height: 42, pitch: 52 }, tests: { height: 30, pitch: 38 } };
/** Where each column starts and how wide it is, as shares of the width. */
const COLUMNS = { failing: [0, 0.25], suspects: [0.39, 0.26], passing: [0.77, 0.23] } as const;

export function layOut(graph: Graph, suspects: number, available: number): Layout {
  const width = Math.max(550, Math.min(1500, available));
  const counts = { failing: graph.failing.nodes.length, suspects, passing: graph.passing.nodes.length };
  const tallest = Math.max(
    suspects * ROWS.suspects.pitch,
    Math.max(counts.failing, counts.passing) * ROWS.tests.pitch,
  );
  const box = (column: Column, index: number): Box => {
    const { height, pitch } = column === "suspects" ? ROWS.suspects : ROWS.tests;
    const [start, share] = COLUMNS[column];
    // A short column spreads out a little, and is centred.
    const spread = Math.min(tallest / Math.max(1, counts[column]), pitch * 1.5);
    const y =
      MARGIN + HEADING + (tallest - spread * counts[column]) / 2 + spread * (index + 0.5) - height / 2;
    return { x: MARGIN + start * (width - 2 * MARGIN), y, width: share * (width - 2 * MARGIN), height };
  };
  const gap = box("passing", 0).x - box("suspects", 0).x - box("suspects", 0).width;
  return { width, height: tallest + HEADING + FOOTNOTE + 2 * MARGIN, gap, box };
}

export interface Curve {
  path: string;
  /** The point at `t`, from 0 on the left to 1 on the right. */
  at(t: number): { x: number; y: number };
}

export function curve(left: Box, right: Box): Curve {
  const [x0, y0, x1, y1] = [
    left.x + left.width,
    left.y + left.height / 2,
    right.x,
    right.y + right.height / 2,
  ];
  const middle = (x0 + x1) / 2;
  const bezier = (t: number, a: number, b: number, c: number, d: number): number =>
    (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t ** 2 * c + t ** 3 * d;
  return {
    path: `M${x0} ${y0}C${middle} ${y0} ${middle} ${y1} ${x1} ${y1}`,
    at: (t) => ({ x: bezier(t, x0, middle, middle, x1), y: bezier(t, y0, y0, y1, y1) }),
  };
}

export function placed({ x, y, width, height }: Box): string {
  return `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
}
