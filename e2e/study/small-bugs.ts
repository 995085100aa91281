/** Small made-up bugs, for the tests that need no reference data. */
import { bugsJsArchive } from "../support/bugsjs-archive.ts";
import { scratchFolder } from "../support/cli.ts";

/** Markup that must stay text wherever it is shown. */
export const HOSTILE = '<img src=x onerror="document.title=1">';

export const fixAt = (file: string, line: number): string =>
  `--- a/${file}\n+++ b/${file}\n@@ -${line} +${line} @@\n-old ${HOSTILE}\n+new\n`;

/** Under Ochiai, Diary-1's fault (parseDate) has rank 1 and Diary-2's (pad) has rank 3. */
export const CATALOG = JSON.stringify([
  {
    project: "Diary",
    bugId: 1,
    tax: "G-T",
    pan_cat: ["IF-CC", HOSTILE],
    diff: fixAt("lib/dates.js", 13),
    failingTests: [HOSTILE],
  },
  {
    project: "Diary",
    bugId: 2,
    tax: "IncorFI-P",
    pan_cat: ["AS-CE"],
    diff: fixAt("lib/dates.js", 4),
    metrics: { files: 1 },
  },
  { project: "../Odd one", bugId: 1, tax: HOSTILE, pan_cat: ["IF-APC"], diff: "" },
]);

/** A folder with `bugs/Diary-1.zip`, `bugs/Diary-2.zip`, a truncated `bugs/Diary-3.zip`, `catalog.json` and `more`. */
export function smallStudy(more: Record<string, string | Uint8Array> = {}): string {
  const zip = bugsJsArchive();
  const bugs = { "bugs/Diary-1.zip": zip, "bugs/Diary-2.zip": zip, "bugs/Diary-3.zip": zip.subarray(0, 900) };
  return scratchFolder({ ...bugs, "catalog.json": CATALOG, ...more });
}
