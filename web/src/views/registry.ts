import type { Snapshot } from "../state/snapshot.ts";
import type { Store } from "../state/store.ts";
import { CodeView } from "./code/code.ts";
import { CompareView } from "./compare.ts";
import { FilesView } from "./files.ts";
import { GraphView } from "./graph/graph.ts";
import { MapView } from "./map/map.ts";
import { MatrixView } from "./matrix.ts";
import { RankingView } from "./ranking/ranking.ts";
import { TestsView } from "./tests/tests.ts";
import { TraceView } from "./trace/trace.ts";
import type { View } from "./view.ts";

export interface Tab {
  /** The value of the `view` attribute. */
  id: string;
  label: string;
}

interface ViewEntry extends Tab {
  element: new () => View;
  /** Whether the Why panel stands beside it. */
  why: boolean;
  /** Whether a run has anything for it, if not every run does. */
  suits?(snapshot: Snapshot): boolean;
}

/** The views of a run, in the order of their tabs and number keys. */
export const VIEWS: [ViewEntry, ...ViewEntry[]] = [
  { id: "ranking", label: "Ranking", element: RankingView, why: true },
  { id: "code", label: "Code", element: CodeView, why: true },
  { id: "trace", label: "Trace", element: TraceView, why: false, suits: ({ summary }) => summary.hasValues },
  { id: "graph", label: "Graph", element: GraphView, why: true },
  { id: "matrix", label: "Matrix", element: MatrixView, why: true },
  { id: "map", label: "Map", element: MapView, why: true },
  { id: "tests", label: "Tests", element: TestsView, why: true },
  { id: "compare", label: "Compare", element: CompareView, why: true },
  { id: "files", label: "Files", element: FilesView, why: false },
];

const STUDY: Tab = { id: "study", label: "Study" };

export function tabsOf({ snapshot, current }: Store): Tab[] {
  const views = VIEWS.filter(({ suits }) => snapshot && (suits?.(snapshot) ?? true));
  return [...views, ...(current.study ? [STUDY] : [])];
}

/** Whether the selected suspect is on the screen. */
export function showsSelection(store: Store): boolean {
  return VIEWS.some((view) => view.why && view === currentTab(store));
}

/** The tab that was asked for or, if there is no such tab now, the first. */
export function currentTab(store: Store): Tab | undefined {
  const tabs = tabsOf(store);
  return tabs.find((tab) => tab.id === store.state.view) ?? tabs[0];
}
