import { html } from "lit";
import type { Store } from "../state/store.ts";
import { prose } from "./parts.ts";

/** A sentence in parts, each with the line that it names, if any. */
function partsOf(text: string): { part: string; line?: number }[] {
  // Quoted code is the user's, and a line "of" something else is not in this file.
  return text
    .split(/(`[^`]*`|\b[Ll]ine \d+\b(?! of ))/)
    .map((part) => ({ part, line: Number(/^line (\d+)$/i.exec(part)?.[1]) || undefined }));
}

export function lineNamedIn(text: string): number | undefined {
  return partsOf(text).find(({ line }) => line)?.line;
}

/** A sentence of the engine's about `file`, in which each "line 130" opens the code there. */
export function withLineLinks(text: string, file: string | null, store: Store): unknown[] {
  if (!store.snapshot?.session.hasSource(file)) return prose(text);
  return partsOf(text).map(({ part, line }) =>
    line
      ? html`<button class="link" @click=${() => store.showLine({ file, line })}>${part}</button>`
      : prose(part),
  );
}
