import type { Store } from "../state/store.ts";
import { CodeView } from "./code/code.ts";
import { CompareView } from "./compare.ts";
import { FilesView } from "./files.ts";
import { GraphView } from "./graph/graph.ts";
import { MapView } from "./map/map.ts";
import { MatrixView } from "./matrix.ts";
import { RankingView } from "./ranking/ranking.ts";
import { TestsView } from "./tests/tests.ts";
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
}

/** The views of a run, in the order of their tabs and number keys. */
export const VIEWS: [ViewEntry, ...ViewEntry[]] = [
  { id: "ranking", label: "Ranking", element: RankingView, why: true },
  { id: "code", label: "Code", element: CodeView, why: true },
  { id: "graph", label: "Graph", element: GraphView, why: true },
  { id: "matrix", label: "Matrix", element: MatrixView, why: true },
  { id: "map", label: "Map", element: MapView, why: true },
  { id: "tests", label: "Tests", element: TestsView, why: true },
  { id: "compare", label: "Compare", element: CompareView, why: true },
  { id: "files", label: "Files", element: FilesView, why: false },
];

const STUDY: Tab = { id: "study", label: "Study" };

export function tabsOf({ snapshot, current }: Store): Tab[] {
  return [...(snapshot ? VIEWS : []), ...(current.study ? [STUDY] : [])];
}

/** The tab that was asked for or, if there is no such tab now, the first. */
export function currentTab(store: Store): Tab | undefined {
  const tabs = tabsOf(store);
  return tabs.find((tab) => tab.id === store.state.view) ?? tabs[0];
}
