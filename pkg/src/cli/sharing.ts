/** A run file or a report is often passed on, so the user is told what it holds and can leave that out. */
import type { Command } from "commander";
import type { Run } from "../api/index.ts";
import { load } from "../node/load.ts";
import { printNote } from "./output.ts";

export interface ContentFlags {
  sources: boolean;
  values: boolean;
}

export function addContentOptions(command: Command): Command {
  return command
    .option("--no-sources", "leave out the source text")
    .option("--no-values", "leave out the values that the tests passed around");
}

export const contentsOf = ({ sources, values }: ContentFlags): ContentFlags => ({ sources, values });

/** A sentence on what a file with this run holds, if that is anything private. */
export function describeContents(run: Run, { sources, values }: ContentFlags): string | undefined {
  const held = [
    ...(sources && run.summary().sources.length > 0 ? [["source text", "--no-sources"]] : []),
    ...(values && run.experiments()?.values?.length ? [["values from the tests", "--no-values"]] : []),
  ];
  if (held.length === 0) return undefined;
  const [what, flags] = [0, 1].map((part) => held.map((entry) => entry[part]).join(" and "));
  return `holds ${what}, which ${flags} would leave out`;
}

export function warnOfContents(run: Run, path: string, flags: ContentFlags): void {
  const contents = describeContents(run, flags);
  if (contents) printNote("note", `${path} ${contents}.`);
}

/** The run as a file written with these flags would hold it. */
export const withoutContents = (run: Run, flags: ContentFlags): Promise<Run> =>
  load({ path: "run.json", data: run.exportRun("run-json", contentsOf(flags)).bytes });
