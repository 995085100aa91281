/** Long enough for the browser to have read even a large Blob. */
const KEEP_MS = 60_000;

/** Hands a file to the browser's downloads. */
export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
