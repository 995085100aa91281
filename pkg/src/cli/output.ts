/** Results go to stdout. Findings, warnings, errors and progress go to stderr. */
import { fstatSync, writeFileSync } from "node:fs";
import { FaultlensError } from "../api/error.ts";
import type { Inventory, Run, Warning } from "../api/index.ts";

/** Spells out the characters that would move a terminal's cursor or reorder its text. */
export function printable(text: string): string {
  const unsafe = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;
  return text.replace(unsafe, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`);
}

/** JSON on one line. `JSON.stringify` alone leaves some terminal controls unescaped. */
export function jsonLine(value: unknown): string {
  const escaped = (character: string): string =>
    printable(character) === character
      ? character
      : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(value).replace(/[^ -~]/g, escaped)}\n`;
}

/** Writes a result to stdout, and throws if the disk is full. `process.stdout` ignores a short write to a file. */
export function print(text: string): void {
  if (fstatSync(process.stdout.fd).isFile()) writeFileSync(process.stdout.fd, text);
  else process.stdout.write(text);
}

/** Writes a line of status to stderr. */
export function say(sentence: string): void {
  process.stderr.write(`${printable(sentence)}\n`);
}

export function printNote(label: string, message: string): void {
  say(`${label}: ${message}`);
}

export function printError(message: string): void {
  printNote("error", message);
}

export function printWarnings(warnings: Warning[]): void {
  for (const { code, message } of warnings) printNote(`warning [${code}]`, message);
}

/** A warning often holds the reason that a run can't be ranked, such as a pattern that matches no test. */
export function withCausesShown<T>(run: Run, ask: () => T): T {
  try {
    return ask();
  } catch (error) {
    if (error instanceof FaultlensError && !error.usage && error.code !== "engine-stopped") {
      printWarnings(run.summary().warnings.filter(({ message }) => !error.message.includes(message)));
    }
    throw error;
  }
}

export function printInventory({ files, missing }: Inventory): void {
  for (const { what, used, count, paths } of files) {
    const where = count === 1 ? paths[0] : `${count.toLocaleString("en")} files such as ${paths[0]}`;
    printNote(used ? "read" : "ignored", `${where} (${what})`);
  }
  for (const sentence of missing) printNote("missing", sentence);
}

/** Replaces the line of progress in a terminal. An empty text clears it. */
export function showProgress(text: string): void {
  const { isTTY, columns } = process.stderr;
  // A line that wrapped could not be erased.
  if (isTTY) process.stderr.write(`\r\x1b[K${printable(text).slice(0, (columns || Infinity) - 1)}`);
}

/** Runs `task`, showing its progress on one line of a terminal and clearing that line afterwards. */
export async function withProgress<T>(
  label: string,
  task: (onProgress: (fraction: number) => void) => Promise<T>,
): Promise<T> {
  try {
    return await task((fraction) => showProgress(`${label} ${Math.floor(fraction * 100)}%`));
  } finally {
    showProgress("");
  }
}
