import type { Element } from "../../../pkg/generated/engine.js";

/** An element, and whether another of its level starts on the same line. */
export type Listed = Element & { sharesLine?: boolean };

const GROUPED = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const SMALL = new Intl.NumberFormat("en", { minimumFractionDigits: 3, maximumFractionDigits: 3 });
const TRIMMED = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** `18007` as `18,007`; a shared rank keeps its half. */
export function grouped(number: number): string {
  return GROUPED.format(number);
}

/** `1 test`, `2 tests`. */
export function counted(number: number, noun: string): string {
  return `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** A number to about three digits. Infinities arrive from the engine as strings. */
export function brief(value: number | string): string {
  const number = Number(value);
  const size = Math.abs(number);
  if (size === Infinity) return number > 0 ? "∞" : "−∞";
  if (size >= 1e7 || (size > 0 && size < 1e-3)) return number.toExponential(1);
  return size >= 100 ? grouped(Math.round(number)) : TRIMMED.format(number);
}

/** `0.904` as `90%`. Nothing is called certain, and nothing that is possible is called 0%. */
export function percent(probability: number): string {
  if (probability > 0 && probability < 0.001) return "<0.1%";
  if (probability > 0 && probability < 0.01) return `${grouped(probability * 100)}%`;
  return `${Math.min(99, Math.round(probability * 100))}%`;
}

export function givesProbability(technique: string): boolean {
  return technique === "combined";
}

/** Like `brief`, but ordinary scores keep three decimals so that a column of them lines up. */
export function scoreText(score: number | string, technique = ""): string {
  if (givesProbability(technique)) return percent(Number(score));
  const size = Math.abs(Number(score));
  return size >= 1e-3 && size < 100 ? SMALL.format(Number(score)) : brief(score);
}

/** `file:line`, or as much of it as is known. Code that shares its line also gets its column, from 1. */
export function location({
  file,
  line,
  column,
  sharesLine,
}: Pick<Element, "file" | "line"> & Partial<Listed>): string {
  return [file, line, sharesLine && column != null ? column + 1 : null]
    .filter((part) => part != null)
    .join(":");
}

/** Whether a name is a stand-in such as `(anonymous_7)`. Where there is room for only one, its place says more. */
export function isAnonymous(name: string): boolean {
  return name.startsWith("(anonymous");
}

/** The last part of a path. */
export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Whether a text holds every word of a search, in any case. */
export function matcher(search: string): (text: string) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}
