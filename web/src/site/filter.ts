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
  const classes = FACETS.flatMap((facet) => choices.getAll(facet).map((code) => `${facet}=${code}`));
  const combine = choices.get("match") === "all" || classes.length === 0 ? "every" : "some";
  const isFound = matcher(choices.get("search") ?? "");
  return (bug) =>
    classes[combine]((one) => bug.classes.includes(one)) &&
    isFound(bug.words) &&
    (bug.hasRun || !choices.has("coverage"));
}
