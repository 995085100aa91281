// Instruments code as it is about to run, after every compiler, and traces it back to what its author wrote.
// This is the entry of a bundle of its own, loaded only when the cache has no answer.
import { readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import remapping, { type SourceMapInput } from "@jridgewell/remapping";
import { AnyMap, encodedMap, type TraceMap } from "@jridgewell/trace-mapping";
import { plainJson } from "../plain-json.ts";
import type { ScriptManifest } from "../protocol.ts";
import { fileFilter, projectPath, type Settings } from "../settings.ts";
import { SourceDescription } from "./describe.ts";
import { pairBySourceMap } from "./mapped-pairing.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { pairByOrder, type Pairing, pairWithItself } from "./pairing.ts";
import { insertProbes } from "./probes.ts";
import { parseCompiled, parseSource } from "./syntax.ts";

export interface SourceMapText {
  json: string;
  /** The file that its sources are relative to. */
  file: string;
  /** Whether the code named the map itself. Istanbul leaves such a comment in place, though it no longer fits. */
  fromComment: boolean;
}

export interface Job {
  key: string;
  file: string;
  code: string;
  /** The file's text on disk. */
  text: string;
  map?: SourceMapText;
}

export interface Instrumented {
  code: string;
  /** From the instrumented code to the original sources. */
  map: string;
  manifest: ScriptManifest;
}

interface Source {
  file: string;
  text: string;
  original: Outline;
  pairing: Pairing;
}

function sourcePath(source: string, map: SourceMapText): string {
  return source.startsWith("file:") ? fileURLToPath(source) : resolve(dirname(map.file), source);
}

function readMap(text: SourceMapText, job: Job): TraceMap {
  const map = new AnyMap(text.json);
  // A compiler that has just worked on this very file may spell its name in any way.
  const compiledInMemory = job.code !== job.text && map.sources.length === 1;
  const content = map.sourcesContent?.[0];
  const sameName = basename(map.sources[0] ?? "") === basename(job.file);
  const itself = compiledInMemory && (content ? content === job.text : sameName);
  const sources = map.resolvedSources.map((source) => (itself ? job.file : sourcePath(source, text)));
  return new AnyMap({ ...encodedMap(map), sourceRoot: undefined, sources });
}

function readIfPresent(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8").replace(/^\uFEFF/, "");
  } catch {
    return undefined;
  }
}

/** The chosen sources of a map, or nothing if none of its sources can be read. */
function mappedSources(map: TraceMap, compiled: Outline, settings: Settings): Source[] | undefined {
  const readable = map.sources.flatMap((file, index) => {
    const text = map.sourcesContent?.[index]?.replace(/^\uFEFF/, "") ?? readIfPresent(file ?? "");
    return file && text !== undefined ? [{ file, text, index }] : [];
  });
  if (readable.length === 0) return undefined;
  const chosen = fileFilter(settings);
  return readable
    .filter(({ file }) => chosen(file))
    .map(({ file, text, index }) => {
      const original = outlineOf(parseSource(file, text), file);
      return { file, text, original, pairing: pairBySourceMap(original, compiled, map, index) };
    });
}

function unmappedSource({ file, code, text }: Job, compiled: Outline): Source {
  if (code === text) return { file, text, original: compiled, pairing: pairWithItself(compiled) };
  const original = outlineOf(parseSource(file, text), file);
  return { file, text, original, pairing: pairByOrder(original, compiled) };
}

/** Throws if the code or one of its sources can't be parsed. */
export function instrument(job: Job, settings: Settings): Instrumented {
  const { key, file, code, text } = job;
  const compiled = outlineOf(code === text ? parseSource(file, code) : parseCompiled(file, code), file);
  const stale = compiled.hasCoverageCounters && job.map?.fromComment;
  const inputMap = job.map && !stale ? readMap(job.map, job) : undefined;
  const mapped = inputMap && mappedSources(inputMap, compiled, settings);
  const sources = mapped ?? (fileFilter(settings)(file) ? [unmappedSource(job, compiled)] : []);
  const described = sources.map(({ file, text, original, pairing }) => {
    return { description: new SourceDescription(projectPath(settings.root, file), text, original), pairing };
  });

  const output = insertProbes(code, compiled, described, { key, traces: settings.traces });
  const shifts = output.generateDecodedMap({ hires: "boundary", source: file, includeContent: true });
  const chain = mapped ? [shifts, encodedMap(inputMap)] : [shifts];
  const map = remapping(chain as SourceMapInput[], () => null);
  map.sources = map.sources.map(
    (source) => source && (job.map?.fromComment ? pathToFileURL(source).href : source),
  );
  return {
    code: output.toString(),
    map: plainJson(map),
    manifest: described.map(({ description }) => description.finish()),
  };
}
