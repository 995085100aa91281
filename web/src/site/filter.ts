import { matcher } from "../ui/format.ts";

/** What the list page says of each bug. */
export interface Facts {
  /** Such as `project=Hexo` and `fix=IF-CC`. */
  classes: string[];
  words: string;
  hasRun: boolean;
}

const FACETS = ["project", "taxonomy", "fix"];

/** Classes combine as `match` says. The search and the coverage switch always narrow the result. */
export function filterOf(choices: URLSearchParams): (bug: Facts) => boolean {
  const byFacet = FACETS.map((facet) => choices.getAll(facet).map((code) => `${facet}=${code}`));
  const classes = byFacet.flat();
  // A bug has to be in one class of each of these lists.
  const lists = { each: byFacet, any: [classes], all: classes.map((one) => [one]) }[matchOf(choices)];
  const isFound = matcher(choices.get("search") ?? "");
  return (bug) =>
    lists.every((list) => list.length === 0 || list.some((one) => bug.classes.includes(one))) &&
    isFound(bug.words) &&
    (bug.hasRun || !choices.has("coverage"));
}

function matchOf(choices: URLSearchParams): "each" | "any" | "all" {
  const match = choices.get("match");
  return match === "any" || match === "all" ? match : "each";
}
