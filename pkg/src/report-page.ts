/** Where the standalone page keeps a run. The first match is the element; the page's own script comes later. */
const RUN_SLOT = /<script type="text\/plain" id="run">([^<]*)</;

/**
 * The standalone page with a run inside. The name is percent-encoded and the run is base64,
 * so nothing that a user wrote can be read as markup.
 */
export function reportPage(page: string, name: string, runFileBase64: string): string {
  return page.replace(
    RUN_SLOT,
    (slot) => `${slot.slice(0, slot.indexOf(">"))}>${encodeURIComponent(name)},${runFileBase64}<`,
  );
}

/** What `reportPage` put into the slot, or nothing for the empty page. */
export function readRunSlot(text: string): { name: string; runFileBase64: string } | undefined {
  const [name = "", runFileBase64] = text.split(",");
  return runFileBase64 ? { name: decodeURIComponent(name), runFileBase64 } : undefined;
}

/** The run inside the text of a saved report. */
export function runInReport(page: string): ReturnType<typeof readRunSlot> {
  return readRunSlot(RUN_SLOT.exec(page)?.[1] ?? "");
}

/** What to call a run that comes from this file or folder. */
export function runName(fileName: string): string {
  return fileName.replace(/(\.(zip|gz|tgz|tar|json|csv|tcm|info|html))+$/i, "") || fileName;
}
