/** The reference data, which is not part of the project. Tests that need it are skipped without it. */
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { join, resolve } from "node:path";
import { cache } from "../../pkg/scripts/shell.ts";

const folder = process.env.FAULTLENS_DATA;

/** Options for a test that needs the data. */
export const needsData = { skip: folder ? false : "FAULTLENS_DATA is not set" };

export function dataPath(...parts: string[]): string {
  if (!folder) throw new Error("Set FAULTLENS_DATA to the folder of reference data.");
  return resolve(folder, ...parts);
}

/** The rows of a CSV file of the data that has no quoted cells. */
export function dataTable(path: string): Record<string, string>[] {
  const [header = [], ...rows] = readFileSync(dataPath(path), "utf8")
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  return rows.map((cells) => Object.fromEntries(header.map((name, column) => [name, cells[column] ?? ""])));
}

/** A folder outside the project for files that are slow to make. */
export function cacheFolder(): string {
  mkdirSync(cache, { recursive: true });
  return cache;
}

/** Eslint-79 as a zip, with its tests repeated `copies` times. Packed on first use, which needs Python. */
export function eslintZip(copies = 1): string {
  const zip = join(cacheFolder(), copies === 1 ? "Eslint-79.zip" : `Eslint-79-x${copies}.zip`);
  if (!existsSync(zip)) {
    const unfinished = `${zip}.${process.pid}.tmp`;
    execFileSync("python3", [dataPath("eslint/pack.py"), unfinished, String(copies)]);
    renameSync(unfinished, zip);
  }
  return zip;
}

/** The zip of a BugsJS bug, such as Express-5. */
export function bugZip(bug: string): string {
  return bug === "Eslint-79" ? eslintZip() : dataPath("bugsjs", `${bug}.zip`);
}
