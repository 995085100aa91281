import { CellError } from "./errors.ts";

export interface Address {
  column: number;
  row: number;
}

export function columnNumber(letters: string): number {
  return [...letters].reduce((total, letter) => total * 26 + letter.charCodeAt(0) - 64, 0);
}

export function columnLetters(column: number): string {
  if (column === 0) return "";
  return columnLetters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26));
}

export function parseAddress(name: string): Address {
  const match = /^([A-Z]+)([1-9]\d*)$/.exec(name);
  if (!match) throw new CellError("#NAME?", `${name} is not a cell`);
  return { column: columnNumber(match[1]), row: Number(match[2]) };
}

/** The cells of the rectangle between two corners, row by row. */
export function* cellsBetween(from: string, to: string): Iterable<string> {
  const [a, b] = [parseAddress(from), parseAddress(to)];
  for (let row = Math.min(a.row, b.row); row <= Math.max(a.row, b.row); row++) {
    for (let column = Math.min(a.column, b.column); column <= Math.max(a.column, b.column); column++) {
      yield columnLetters(column) + row;
    }
  }
}
