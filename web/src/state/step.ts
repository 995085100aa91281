import type { KeyedChoices, RankOptions } from "../../../pkg/generated/engine.js";
import type { InputFile } from "../../../pkg/src/api/load.ts";
import type { Entries } from "../files/entries.ts";
import type { Snapshot } from "./snapshot.ts";

/** All that Undo takes back. */
export interface Step {
  /** The files of the open run, or those that wait to become one. */
  entries: Entries;
  /** The user's choices, by key. Until there are any, those that the run was saved with apply. */
  choices?: KeyedChoices;
  /** Several bugs, for the Study view. */
  study?: InputFile[];
  /** The address that the run or the study came from. */
  url?: string;
}

export const EMPTY: Step = { entries: [] };

/** A step that the page can take, and how it tells the user. */
export interface Move {
  step: Step;
  /** For the Undo button, and for a link that offers this move. */
  label: string;
  /** What the page then says of it. */
  says?: string;
  /** More to say, which is known only once the step is shown. */
  findings?: (snapshot: Snapshot) => Promise<string>;
  /** Other things that the user may have meant. */
  offers?: Move[];
  wish?: Wish;
  /** Whether Undo ends here. It does not if that would lose unsaved choices. */
  startsAfresh?: boolean;
}

/** How a step should be shown, where the usual rules of `arrival.ts` would not do. */
export interface Wish {
  view?: string;
  options?: RankOptions;
  /** By default, two steps are of the same run if they share a file. */
  isSameRun?: boolean;
}
