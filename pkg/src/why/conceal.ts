/** Takes out of the change and the experiments what must not be printed or stored. Undos need it until they are done. */
import { formatPatch, OMIT_HEADERS, parsePatch, type StructuredPatchHunk } from "diff";
import type { Run } from "../api/index.ts";
import { isScript, listsPackages } from "../node/rules.ts";
import { mask, maskCode } from "../secrets/index.ts";
import { isIgnored } from "./git.ts";

const maskIn = (path: string, text: string): string => (isScript(path) ? maskCode(text) : mask(text));

/** Drops context up to the nearest secret on each side. Git needs a line below the edit, unless the file ends there. */
function withoutSecretContext(path: string, hunk: StructuredPatchHunk): StructuredPatchHunk | undefined {
  const { lines } = hunk;
  const isEdit = (line: string): boolean => /^[-+]/.test(line);
  const secret = lines.map((line) => maskIn(path, line) !== line);
  const [first, last] = [lines.findIndex(isEdit), lines.findLastIndex(isEdit)];
  const start = secret.lastIndexOf(true, first) + 1;
  const end = secret.includes(true, start) ? secret.indexOf(true, start) : lines.length;
  if (start > first || (end < lines.length && end <= last + 1)) return undefined;
  const dropped = lines.length - (end - start);
  return {
    ...{ oldStart: hunk.oldStart + start, oldLines: hunk.oldLines - dropped },
    ...{ newStart: hunk.newStart + start, newLines: hunk.newLines - dropped },
    lines: lines.slice(start, end),
  };
}

/** A masked patch would not apply. An empty one still says that the result was confirmed. */
function patchWithoutSecrets(patch: string, hasNoText: (path: string) => boolean): string {
  const files = parsePatch(patch).map((file) => {
    const path = file.newFileName?.replace(/^b\//, "") ?? "";
    const hunks = file.hunks.flatMap((hunk) => withoutSecretContext(path, hunk) ?? []);
    if (hasNoText(path) || hunks.length < file.hunks.length) return undefined;
    return formatPatch({ ...file, hunks }, { ...OMIT_HEADERS, includeFileHeaders: true });
  });
  return files.includes(undefined) ? "" : files.join("");
}

export function conceal(run: Run, root: string): void {
  const [change, experiments] = [run.change(), run.experiments()];
  const trials = experiments?.trials ?? [];
  const isLoaded = new Set([
    ...[...run.elements("file"), ...run.tests()].map(({ file }) => file),
    // Data files are not recorded, but an undo is kept only for a file that the tests read.
    ...trials.flatMap(({ places }) => places.map(({ file }) => file)),
  ]);
  for (const { path, hunks } of change?.files ?? []) {
    const isKept = isLoaded.has(path) || listsPackages(path);
    // A key may span lines, so each hunk is masked whole.
    for (const hunk of hunks) {
      const lines = isKept ? maskIn(path, hunk.removed.join("\n")).split("\n") : [];
      hunk.removed = hunk.removed.map((_, index) => lines[index] ?? "");
    }
  }
  const sources = new Set(run.summary().sources);
  const hasNoText = (path: string): boolean => !sources.has(path) && isIgnored(root, path);
  for (const trial of trials) {
    trial.text = maskCode(trial.text);
    trial.patch &&= patchWithoutSecrets(trial.patch, hasNoText);
  }
  if (change) run.replaceChange(change);
  if (experiments) run.setExperiments(experiments);
}
