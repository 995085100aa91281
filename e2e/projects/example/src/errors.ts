export type ErrorCode = "#SYNTAX!" | "#NAME?" | "#VALUE!" | "#DIV/0!" | "#NUM!" | "#CYCLE!";

/** What a cell shows in place of a value. */
export class CellError extends Error {
  constructor(
    readonly code: ErrorCode,
    detail: string,
  ) {
    super(`${code} ${detail}`);
  }
}
