import { html } from "lit";
import type { Store } from "../state/store.ts";
import { prose } from "./parts.ts";

/** A sentence about one line of `file`, in which each mention of that line opens the code there. */
export function withLineLinks(
  text: string,
  file: string | null,
  line: number | undefined,
  store: Store,
): unknown[] {
  if (!line || !store.snapshot?.session.hasSource(file)) return prose(text);
  return text
    .split(new RegExp(`\\b(line ${line})\\b`, "i"))
    .map((part, index) =>
      index % 2
        ? html`<button class="link" @click=${() => store.showLine({ file, line })}>${part}</button>`
        : prose(part),
    );
}
