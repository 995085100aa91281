// The net under every other hook: asks V8 which scripts it has compiled, and names those that have no probes.
import { existsSync } from "node:fs";
import type { Debugger, Session } from "node:inspector";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, relative, sep } from "node:path";
import { scriptPath } from "../node/call-sites.ts";
import { withRealFs } from "../node/real-fs.ts";
import { PROBE_START } from "../probe-marks.ts";
import type { Recorder } from "../runtime/recorder.ts";
import { fileFilter, projectPath, type Settings } from "../settings.ts";
import type { Instrumenter } from "./instrumenter.ts";
import type { SourceReads } from "./source-reads.ts";

function eachScript(visit: (url: string, source: () => string) => void): void {
  const inspector = createRequire(__filename)("node:inspector") as { Session: typeof Session };
  const session = new inspector.Session();
  const scripts: Debugger.ScriptParsedEventDataType[] = [];
  session.on("Debugger.scriptParsed", ({ params }) => scripts.push(params));
  session.connect();
  // A session within the thread is answered at once.
  session.post("Debugger.enable");
  for (const { url, scriptId } of scripts) {
    visit(url, () => {
      let source = "";
      session.post(
        "Debugger.getScriptSource",
        { scriptId },
        (_, answer) => (source = answer?.scriptSource ?? ""),
      );
      return source;
    });
  }
  session.disconnect();
}

/** Whether a file outside the project is likely to be the user's own, and not a tool or a test's scratch file. */
function neighbourFilter({ root, files }: Settings): (file: string) => boolean {
  const isCode = fileFilter({ root, files: { ...files, own: [""] } });
  return (file) => {
    const path = projectPath(root, file);
    if (files.include.length > 0 || !isCode(file) || /\/\.[^./]/.test(path) || dirname(file) === __dirname)
      return false;
    const common = root.split(sep).slice(0, -path.split("../").length + 1);
    return path.startsWith("../") && relative(common.join(sep) + sep, tmpdir()).startsWith("..");
  };
}

export function noteUnrecordedCode(
  settings: Settings,
  { instrumenter, reads, recorder }: { instrumenter: Instrumenter; reads: SourceReads; recorder: Recorder },
): void {
  const isNeighbour = neighbourFilter(settings);
  const pathOf = (file: string): string => projectPath(settings.root, file);
  for (const file of reads.evaluated()) recorder.note("not-recorded", pathOf(file));
  if (!process.features.inspector) return;
  withRealFs(() =>
    eachScript((url, source) => {
      const file = url.includes("?") ? undefined : scriptPath(url);
      if (url.startsWith("node:") || instrumenter.wasLoaded(file ?? "")) return;
      if (!file) {
        // What `eval` and `new Function` compile has no name.
        for (const read of reads.isEmpty ? [] : reads.within(source()))
          recorder.note("not-recorded", pathOf(read));
      } else if (instrumenter.isChosen(file)) {
        if (existsSync(file) && !source().includes(PROBE_START)) recorder.note("not-recorded", pathOf(file));
      } else if (isNeighbour(file)) {
        recorder.note("outside-project", pathOf(file));
      }
    }),
  );
}
