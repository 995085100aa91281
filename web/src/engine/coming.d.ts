/** What the importers are about to offer. Remove this file once the generated types have it. */
import "../../../pkg/generated/engine.js";

declare module "../../../pkg/generated/engine.js" {
  interface Inventory {
    refused?: { path: string; order: number; reason: string }[];
  }
  interface Finding {
    kind?: "coverage" | "results" | "source" | "diff";
  }
  interface RunHandle {
    diffSide(text: string): "old" | "new" | undefined;
  }
}
