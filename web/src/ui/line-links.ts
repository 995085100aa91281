import { html } from "lit";
import type { Store } from "../state/store.ts";
import { prose } from "./parts.ts";

/** A sentence of the engine's about `file`, in which each "line 130" opens the code there. */
export function withLineLinks(text: string, file: string | null, store: Store): unknown[] {
  if (!store.snapshot?.session.hasSource(file)) return prose(text);
  // Quoted code is the user's, and a line "of" something else is not in this file.
  return text.split(/(`[^`]*`|\b[Ll]ine \d+\b(?! of ))/).map((part) => {
    const line = Number(/^line (\d+)$/i.exec(part)?.[1]);
    return line
      ? html`<button class="link" @click=${() => store.showLine({ file, line })}>${part}</button>`
      : prose(part);
  });
}
