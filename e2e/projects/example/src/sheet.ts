import { columnLetters, parseAddress } from "./address.ts";
import { CellError } from "./errors.ts";
import { Evaluator, type Value } from "./evaluate.ts";
import { parse } from "./parser.ts";

export class Sheet {
  private readonly entries = new Map<string, string>();
  private readonly results = new Map<string, number>();
  private readonly calculating = new Set<string>();
  private readonly evaluator = new Evaluator(this);

  static fromRows(rows: (string | number)[][]): Sheet {
    const sheet = new Sheet();
    for (const [row, entries] of rows.entries()) {
      for (const [column, entry] of entries.entries())
        sheet.set(columnLetters(column + 1) + (row + 1), entry);
    }
    return sheet;
  }

  set(name: string, entry: string | number): void {
    parseAddress(name);
    this.entries.set(name, String(entry).trim());
    this.results.clear();
  }

  clear(name: string): void {
    this.entries.delete(name);
    this.results.clear();
  }

  value(name: string): Value {
    const entry = this.entries.get(name);
    if (!entry) return undefined;
    if (entry.startsWith("=")) return this.results.get(name) ?? this.calculate(name, entry.slice(1));
    return Number.isNaN(Number(entry)) ? entry : Number(entry);
  }

  /** What the cell shows. */
  text(name: string): string {
    try {
      return String(this.value(name) ?? "");
    } catch (error) {
      if (error instanceof CellError) return error.code;
      throw error;
    }
  }

  private calculate(name: string, formula: string): number {
    if (this.calculating.has(name)) throw new CellError("#CYCLE!", `${name} depends on itself`);
    this.calculating.add(name);
    try {
      const result = this.evaluator.number(parse(formula));
      this.results.set(name, result);
      return result;
    } finally {
      this.calculating.delete(name);
    }
  }
}
