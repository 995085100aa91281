import type { Inventory } from "../../../pkg/generated/engine.js";

/** An error as plain data, which can cross from a worker with its code intact. */
export interface Failure {
  code: string;
  message: string;
  /** What each file was taken for, if a load got that far. */
  inventory?: Inventory;
}

export function asFailure(error: unknown): Failure {
  const { code, message = String(error), inventory } = Object(error) as Partial<Failure>;
  return { code: typeof code === "string" ? code : "unexpected", message, inventory };
}
