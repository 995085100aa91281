import { CellError } from "./errors.ts";

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: number[]): number {
  if (values.length === 0) throw new CellError("#DIV/0!", "there is nothing to average");
  return sum(values) / values.length;
}

export function deviation(values: number[]): number {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
}

function ascending(values: number[]): number[] {
  if (values.length === 0) throw new CellError("#NUM!", "there are no numbers");
  return [...values].sort();
}

export function median(values: number[]): number {
  const sorted = ascending(values);
  const middle = (sorted.length - 1) / 2;
  return mean([sorted[Math.floor(middle)], sorted[Math.ceil(middle)]]);
}

/** Counts from 1, as spreadsheets do. */
export function nthSmallest(values: number[], n: number): number {
  if (n < 1 || n > values.length) throw new CellError("#NUM!", `there is no value number ${n}`);
  return ascending(values)[n - 1];
}

export function nthLargest(values: number[], n: number): number {
  return nthSmallest(values, values.length + 1 - n);
}
