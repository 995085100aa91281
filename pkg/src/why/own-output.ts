/** Tells the files that faultlens wrote from the user's own, so that they never count as a change. */
import { basename } from "node:path";

const NAMED = /^(partial-)?faultlens([.-].+)?\.(gz|json|html|sarif|tmp)$/;
/** How a run file, an answer or a ranking in each format, and a report begin. */
const BEGINNINGS = [
  /^\{\s*"format":\s*"faultlens-run"/,
  /^\{\s*"diagnoses":\s*\[\s*(\],\s*"\w+":[^]*"warnings":|\{[^]*"(tests|cause)":\s*[[{])/,
  /^\{\s*"technique":[^]*"setAside":/,
  /^(## )?([\d,]+ tests? fails?(, probably for |\.?\n)|No test failed, so )|^Ran [\d,]+ tests?[.,]|^Ranked by /,
  /^::error [^\n]*title=faultlens/,
  /^\[[^]*"check_name":\s*"faultlens"/,
  /^\{[^]*"driver":\s*\{[^]*"name":\s*"faultlens"/,
  /^<!doctype html>[^]*<title>faultlens/i,
];
const LOOKED_AT = 2000;

export function isOwnOutput(path: string, content: Buffer): boolean {
  const beginning = content.toString("latin1", 0, LOOKED_AT);
  return NAMED.test(basename(path)) || BEGINNINGS.some((pattern) => pattern.test(beginning));
}
