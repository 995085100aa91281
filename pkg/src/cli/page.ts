/** The standalone page, as a file and in the browser. */
import { mkdtemp, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Run } from "../api/index.ts";
import { replaceFile } from "../node/replace-file.ts";
import { reportPage } from "../report-page.ts";
import { say } from "./output.ts";

export const EMPTY_PAGE = new URL("index.html", import.meta.url);

export const readEmptyPage = (): Promise<string> => readFile(EMPTY_PAGE, "utf8");

export async function writeReport(path: string, name: string, runFile: Uint8Array): Promise<void> {
  await replaceFile(path, reportPage(await readEmptyPage(), name, Buffer.from(runFile).toString("base64")));
}

/** A report holds source code, so this one goes into a folder that only this user can read. */
export async function writePrivateReport(name: string, run: Run): Promise<URL> {
  const path = join(await mkdtemp(join(tmpdir(), "faultlens-")), "report.html");
  await writeReport(path, name, run.exportRun("run").bytes);
  return pathToFileURL(path);
}

export async function openInBrowser(url: string): Promise<void> {
  const { default: open } = await import("open");
  // If no browser opens, the user still has the address that the caller printed.
  const browser = await open(url).catch(() => undefined);
  browser?.on("error", () => undefined);
}

/** For a command whose stdout is taken by its answer. */
export async function openReport(name: string, run: Run): Promise<void> {
  const { href } = await writePrivateReport(name, run);
  say(`The page: ${href}`);
  await openInBrowser(href);
}
