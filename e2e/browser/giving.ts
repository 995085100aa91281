/** Ways to give the viewer files, and to take them from it, that work in every browser. */
import assert from "node:assert/strict";
import { readdirSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import type { ElementHandle } from "puppeteer-core";
import { downloads, eventually, find } from "../support/browser.ts";
import { scratchFolder } from "../support/cli.ts";
import type { Viewer } from "../support/viewer.ts";

export type Given = [name: string, content: string | Uint8Array];

/** Makes each list of files one drop, without waiting for the viewer in between. */
export async function dropEach(viewer: Viewer, ...drops: Given[][]): Promise<void> {
  const encoded = drops.map((files) =>
    files.map(([name, content]) => ({ name, bytes: [...Buffer.from(content)] })),
  );
  await viewer.page.$eval(
    viewer.deep(".app"),
    (app, drops) => {
      for (const files of drops) {
        const dataTransfer = new DataTransfer();
        for (const { name, bytes } of files) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
        // Firefox copies a DragEvent's transfer, without its files.
        app.dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
      }
    },
    encoded,
  );
  await viewer.idle();
}

export function drop(viewer: Viewer, ...files: Given[]): Promise<void> {
  return dropEach(viewer, files);
}

/** Chooses files on disk. */
export async function pick(viewer: Viewer, ...paths: string[]): Promise<void> {
  const input = (await find(viewer.page, viewer.deep("#files"))) as ElementHandle<HTMLInputElement>;
  await input.uploadFile(...paths);
  await viewer.idle();
}

/** Chooses an item of the Save menu, and gives the path of the file that arrives. */
export async function save(viewer: Viewer, item: RegExp, name: string): Promise<string> {
  await viewer.click("fl-save-menu button", "Save");
  await viewer.click("fl-save-menu .item", item);
  const [arrived, kept] = [join(downloads(), name), join(scratchFolder(), name)];
  // A browser writes to a second file until it is done.
  await eventually(() =>
    assert.deepEqual([readdirSync(downloads()), statSync(arrived).size > 0], [[name], true]),
  );
  renameSync(arrived, kept);
  return kept;
}

export async function emptied(viewer: Viewer): Promise<Viewer> {
  await viewer.page.$eval("faultlens-viewer", (element) => void Object.assign(element, { files: [] }));
  await viewer.shows("fl-landing");
  return viewer;
}

/** The names on the list of files. The Ranking is shown again afterwards. */
export async function held(viewer: Viewer): Promise<string[]> {
  await viewer.click("[role=tab]", "Files");
  const names = await viewer.texts("fl-file-list .name");
  await viewer.click("[role=tab]", "Ranking");
  return names;
}
