/** The standalone page: one viewer, plus what only the owner of a document may do with its URL, title and keys. */
import { readRunSlot, reportPage } from "../../../pkg/src/report-page.ts";
import { fromBase64 } from "../engine/base64.ts";
import { keepEditorChoicesIn } from "../ui/editor.ts";
import "../viewer.ts";
import { follow } from "./follow.ts";
import { hashParameters, keepInHash } from "./hash.ts";

const viewer = document.querySelector("faultlens-viewer");
if (viewer) {
  const pristine = `<!doctype html>\n${document.documentElement.outerHTML}`;
  viewer.reportPage = (name, runFileBase64) => reportPage(pristine, name, runFileBase64);

  const report = readRunSlot(document.getElementById("run")?.textContent ?? "");
  if (report) viewer.files = [new File([fromBase64(report.runFileBase64)], `${report.name}.json.gz`)];
  keepInHash(viewer);
  const stream = hashParameters().get("follow");
  if (stream) follow(viewer.store, stream);

  addEventListener("beforeunload", (event) => viewer.store.unsaved && event.preventDefault());
  viewer.store.subscribe(() => {
    const name = viewer.store.snapshot?.session.name;
    const title = name ? `${name} · faultlens` : "faultlens";
    if (document.title !== title) document.title = title;
  });
  document.addEventListener("keydown", (event) => {
    // Focus falls to the body at the start, and whenever the focused element goes away.
    if (event.target === document.body) viewer.handleKey(event);
  });
  try {
    keepEditorChoicesIn(localStorage);
  } catch {
    // A sandboxed page has no storage, so it asks for the project's folder on each visit.
  }
}
