/** How the parts of a catalogue's entry are shown. */
import type { DiffLine, PatchMetrics } from "../../generated/engine.js";

export const METRICS: { key: keyof PatchMetrics; heading: string; description: string }[] = [
  { key: "files", heading: "Files", description: "Files changed" },
  { key: "sizeInLines", heading: "Lines", description: "Lines changed" },
  { key: "linesAdd", heading: "Added", description: "Lines added" },
  { key: "linesRem", heading: "Removed", description: "Lines removed" },
  { key: "linesMod", heading: "Modified", description: "Lines modified" },
  { key: "chunks", heading: "Chunks", description: "Chunks" },
];

export function sign(line: DiffLine): "+" | "-" | " " {
  if (line.old == null) return "+";
  return line.new == null ? "-" : " ";
}
