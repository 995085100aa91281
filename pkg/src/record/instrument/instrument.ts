// Instruments code as it is about to run, after every compiler, and traces it back to what its author wrote.
// This is the entry of a bundle of its own, loaded only when the cache has no answer.
import { basename, dirname } from "node:path";
import { pathToFileURL } from "node:url";
import type { Node } from "@babel/types";
import remapping, { type SourceMapInput } from "@jridgewell/remapping";
import { AnyMap, decodedMap, decodedMappings, TraceMap } from "@jridgewell/trace-mapping";
import { endOf, startOf } from "../../syntax/nodes.ts";
import { parseCompiled, parseSource } from "../../syntax/parse.ts";
import { plainJson } from "../plain-json.ts";
import type { ScriptManifest } from "../protocol.ts";
import { fileFilter, projectPath, type Settings } from "../settings.ts";
import { SourceDescription } from "./describe.ts";
import { findSource, type MapSource } from "./map-sources.ts";
import { pairBySourceMap } from "./mapped-pairing.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { pairByOrder, type Pairing, pairWithItself } from "./pairing.ts";
import { insertProbes } from "./probes.ts";

export interface SourceMapText {
  json: string;
  /** The file that its sources are relative to. */
  file: string;
  /** Where in the code a comment names the map, if one does. */
  commentAt?: number;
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

interface InputMap {
  map: TraceMap;
  sources: MapSource[];
}

function parseMap(json: string): TraceMap | undefined {
  try {
    const map = new AnyMap(json);
    return decodedMappings(map).some((line) => line.length > 0) ? map : undefined;
  } catch {
    return undefined;
  }
}

/** Nothing if the code has no map that fits it and has a source that can be read. */
function readMap(job: Job, compiled: Outline, root: string): InputMap | undefined {
  const at = job.map?.commentAt;
  // Istanbul leaves a comment in place, though it no longer fits. One within a statement may be in a string.
  const isAround = (node: Node): boolean => at !== undefined && startOf(node) < at && at < endOf(node);
  if (!job.map || (at !== undefined && compiled.hasCoverageCounters) || compiled.program.body.some(isAround))
    return undefined;
  const map = parseMap(job.map.json);
  if (!map) return undefined;

  // A compiler that has just worked on this very file may spell its name in any way.
  const compiledInMemory = job.code !== job.text && map.sources.length === 1;
  const content = map.sourcesContent?.[0];
  const sameName = basename(map.sources[0] ?? "") === basename(job.file);
  const place = { root, built: job.file, folder: dirname(job.map.file) };
  const sources =
    compiledInMemory && (content ? content === job.text : sameName)
      ? [{ file: job.file, text: job.text }]
      : map.resolvedSources.map((name, index) =>
          findSource(name, map.sourcesContent?.[index] ?? undefined, place),
        );
  if (sources.every(({ text }) => text === undefined)) return undefined;
  const files = sources.map(({ file }) => file);
  return { map: new TraceMap({ ...decodedMap(map), sourceRoot: undefined, sources: files }), sources };
}

function mappedSources({ map, sources }: InputMap, compiled: Outline, settings: Settings): Source[] {
  const chosen = fileFilter(settings);
  return sources.flatMap(({ file, text }, index) => {
    if (text === undefined || !chosen(file)) return [];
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
  const input = readMap(job, compiled, settings.root);
  const mapped = input && mappedSources(input, compiled, settings);
  const sources = mapped ?? (fileFilter(settings)(file) ? [unmappedSource(job, compiled)] : []);
  const described = sources.map(({ file, text, original, pairing }) => {
    return { description: new SourceDescription(projectPath(settings.root, file), text, original), pairing };
  });

  const output = insertProbes(code, compiled, described, key, settings);
  const shifts = output.generateDecodedMap({ hires: "boundary", source: file, includeContent: true });
  const chain = input ? [shifts, decodedMap(input.map)] : [shifts];
  const map = remapping(chain as SourceMapInput[], () => null);
  map.sources = map.sources.map(
    (source) => source && (job.map?.commentAt !== undefined ? pathToFileURL(source).href : source),
  );
  return {
    code: output.toString(),
    map: plainJson(map),
    manifest: described.map(({ description }) => description.finish()),
  };
}
