import assert from "node:assert/strict";
import axe from "axe-core";
import type { Viewer } from "../support/viewer.ts";

/** Fails if what the viewer shows now breaks a rule of WCAG 2.2 AA. */
export async function isAccessible({ page }: Viewer): Promise<void> {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const found = await page.evaluate(
    `axe.run("faultlens-viewer", { runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], resultTypes: ["violations"] })
      .then(({ violations }) => violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => id + ": " + html)))`,
  );
  assert.deepEqual(found, []);
}
