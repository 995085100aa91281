/** What goes to stderr: findings, warnings, errors and progress. */
import type { Inventory, Warning } from "../api/index.ts";

/** Spells out the characters that would move a terminal's cursor or reorder its text. */
export function inert(text: string): string {
  const unsafe = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;
  return text.replace(unsafe, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`);
}

export function printNote(label: string, message: string): void {
  process.stderr.write(`${label}: ${inert(message)}\n`);
}

export function printError(message: string): void {
  printNote("error", message);
}

export function printWarnings(warnings: Warning[]): void {
  for (const { code, message } of warnings) printNote(`warning [${code}]`, message);
}

export function printInventory({ files, missing }: Inventory): void {
  for (const { what, used, count, paths } of files) {
    const where = count === 1 ? paths[0] : `${count.toLocaleString("en")} files such as ${paths[0]}`;
    printNote(used ? "read" : "ignored", `${where} (${what})`);
  }
  for (const sentence of missing) printNote("missing", sentence);
}

/** Runs `task`, showing its progress on one line of a terminal and clearing that line afterwards. */
export async function withProgress<T>(
  label: string,
  task: (onProgress: (fraction: number) => void) => Promise<T>,
): Promise<T> {
  const show = (line: string): void => void (process.stderr.isTTY && process.stderr.write(`\r\x1b[K${line}`));
  try {
    return await task((fraction) => show(`${inert(label)} ${Math.floor(fraction * 100)}%`));
  } finally {
    show("");
  }
}
