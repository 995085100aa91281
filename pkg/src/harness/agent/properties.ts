// Looks into values without running a getter or proxy trap.
import { types } from "node:util";

// Taken before any test can replace them.
const { getOwnPropertyDescriptor, getPrototypeOf } = Object;

/** An own or inherited property. A proxy counts as a getter. */
export function descriptorOf(owner: unknown, name: PropertyKey): PropertyDescriptor | undefined {
  if (owner === null || owner === undefined) return undefined;
  if (types.isProxy(owner)) return { get: () => undefined };
  return getOwnPropertyDescriptor(owner, name) ?? descriptorOf(getPrototypeOf(owner), name);
}

/** A property's value, if it is plain data. */
export const dataOf = (owner: unknown, name: string): unknown => descriptorOf(owner, name)?.value;

export function textOf(owner: unknown, name: string): string {
  const text = dataOf(owner, name);
  return typeof text === "string" ? text : "";
}

/** The names of an object's class and of those that it extends. */
export function classesOf(value: object): string[] {
  const prototype = types.isProxy(value) ? null : (getPrototypeOf(value) as object | null);
  return prototype ? [textOf(dataOf(prototype, "constructor"), "name"), ...classesOf(prototype)] : [];
}
