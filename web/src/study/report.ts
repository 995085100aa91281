/** The body of the Study view. */
import { type TemplateResult, html, nothing } from "lit";
import type { Evaluation } from "../../../pkg/generated/engine.js";
import { counted } from "../ui/format.ts";
import { bands, curves } from "./plots.ts";
import { type TableActions, studyTable } from "./table.ts";

export function report(evaluation: Evaluation, actions: TableActions): TemplateResult {
  const { bugs, skipped, warnings, tables } = evaluation;
  const reachable = bugs.filter((bug) => bug.reachable).length;
  const sections = (main: boolean): TemplateResult[] =>
    tables.filter((table) => table.main === main).map((table) => studyTable(table, actions));
  if (bugs.length === 0) return html`${invitation("No bug can be ranked yet")}${sections(true)}`;
  return html`<div class="lead">
      <h2>${counted(reachable, "bug")} compared</h2>
      <p class="muted">
        ${bugs.length - reachable} unreachable, ${skipped.length} skipped. A lower rank is better, and the
        best figures are bold.
      </p>
      <details class="muted" ?hidden=${warnings.length === 0}>
        <summary>${counted(warnings.length, "note")} on the data</summary>
        <ul>
          ${warnings.map(({ message }) => html`<li>${message}</li>`)}
        </ul>
      </details>
    </div>
    ${reachable > 0 ? html`<div class="plots">${curves(evaluation)}${bands(evaluation)}</div>` : nothing}
    ${sections(true)}
    <details class="more">
      <summary>More tables</summary>
      ${sections(false)}
    </details>`;
}

export function invitation(heading: string): TemplateResult {
  return html`<div class="placeholder">
    <h2>${heading}</h2>
    <p>
      Drop a folder that has a zip, run file or matrix for each bug. Add where the faults are: BugsJS's
      <code>bugsjs-bugs.json</code>, a CSV with the columns <code>bug,file,line</code>, or each fix as
      <code>BUG.diff</code>.
    </p>
  </div>`;
}
