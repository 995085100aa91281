export type Pick = "files" | "folder" | "more" | "baseline";

/** Asks the viewer around `from` to open a file chooser. */
export function pickFiles(from: Element, pick: Pick): void {
  from.dispatchEvent(new CustomEvent("pick-files", { detail: pick, bubbles: true, composed: true }));
}
