import type {
  Change,
  Circumstances,
  Contents,
  Covering,
  Diagnosability,
  Experiments,
  LayerKind,
  Element,
  Explanation,
  Inventory,
  Level,
  RankOptions,
  Answer,
  AnswerFormat,
  AnswerStyle,
  DiagnoseOptions,
  Export,
  RankingFormat,
  RankingReport,
  RunFormat,
  RunHandle,
  RunSummary,
  Selection,
  TechniqueInfo,
  TestInfo,
  Warning,
} from "../../generated/engine.js";
import { FaultlensError, guarded, invalidArgument } from "./error.ts";
import { type Keys, unknownOptions, withWarnings, withoutUndefined } from "./options.ts";

export interface TopOption {
  /** Keep only this many elements. */
  top?: number;
}

export interface RunExport {
  bytes: Uint8Array<ArrayBuffer>;
  /** What the format could not hold. */
  warnings: Warning[];
}

const LARGEST_INDEX = 2 ** 32 - 1;

/** @internal */
export const SCORING_KEYS: Keys<Omit<RankOptions, "technique">> = {
  level: true,
  weights: true,
  dstarAtZero: true,
  tieBreak: true,
  factorWeights: true,
};
const RANK_KEYS: Keys<RankOptions & TopOption> = { technique: true, ...SCORING_KEYS, top: true };
const DIAGNOSE_KEYS: Keys<DiagnoseOptions> = { top: true, factorWeights: true };
const STYLE_KEYS: Keys<AnswerStyle> = { root: true, colour: true, width: true, warnings: true };
const CONTENTS_KEYS: Keys<Contents> = { sources: true, values: true, view: true };

/** A loaded run and the current selection of its tests and code. Get one from `load`. */
export class Run {
  #handle: RunHandle | undefined;
  /** About the options of the load and of the selection, which have no result of their own to carry them. */
  readonly #warnings: Record<"load" | "select", Warning[]>;

  /** @internal */
  constructor(handle: RunHandle, warnings: Warning[] = []) {
    this.#handle = handle;
    this.#warnings = { load: warnings, select: [] };
  }

  /** @internal */
  get handle(): RunHandle {
    if (this.#handle) return this.#handle;
    throw new FaultlensError("This run has been disposed of.", { code: "disposed", usage: true });
  }

  /** What each file was taken for, and what is still missing. */
  get inventory(): Inventory {
    return this.handle.inventory();
  }

  get selection(): Required<Selection> {
    return this.handle.selection();
  }

  /** Replaces the selection. To change a part of it, spread the current one. */
  select(selection: Selection): void {
    guarded(() => this.handle.select(withoutUndefined(selection)));
    this.#warnings.select = unknownOptions(selection, this.selection);
  }

  summary(): RunSummary {
    return this.#warned(() => this.handle.summary());
  }

  /** Every test, indexed by id. */
  tests(): TestInfo[] {
    return guarded(() => this.handle.tests());
  }

  /** Every element of a level, indexed by id. */
  elements(level: Level = "function"): Element[] {
    return guarded(() => this.handle.elements(level));
  }

  source(path: string): string | undefined {
    // An element's `file` may be null, and anything but a string would trap the engine.
    return guarded(() => (typeof path === "string" ? this.handle.source(path) : undefined));
  }

  /** Every technique, and whether this run has the data that it needs. */
  techniques(level: Level = "function"): TechniqueInfo[] {
    return guarded(() => this.handle.techniques(level));
  }

  rank(options: RankOptions & TopOption = {}): RankingReport {
    const { top, ...scoring } = withoutUndefined(options);
    return this.#warned(() => this.handle.rank(scoring, checkedTop(top)), unknownOptions(options, RANK_KEYS));
  }

  /** How the element with this `id` got its score. */
  explain(id: number, options: RankOptions = {}): Explanation {
    // An explanation has no warnings of its own.
    for (const { message } of unknownOptions(options, RANK_KEYS)) console.warn(`faultlens: ${message}`);
    return guarded(() => this.handle.explain(wholeNumber("id", id), withoutUndefined(options)));
  }

  /** How well the selected tests could locate a bug, whether or not any fails. `top` limits the groups. */
  diagnosability(options: { level?: Level } & TopOption = {}): Diagnosability {
    const { level = "function", top } = withoutUndefined(options);
    return guarded(() => this.handle.diagnosability(level, checkedTop(top)));
  }

  exportRanking(format: RankingFormat, options: RankOptions & TopOption = {}): Export {
    const { top, ...scoring } = withoutUndefined(options);
    return this.#warned(
      () => this.handle.exportRanking(format, scoring, checkedTop(top)),
      unknownOptions(options, RANK_KEYS),
    );
  }

  /** For each likely cause of the selected failures: the lines, the reasons and how sure we are. */
  diagnose(options: DiagnoseOptions = {}): Answer {
    const checked = withoutUndefined({ ...options, top: checkedTop(options.top ?? undefined) });
    return this.#warned(() => this.handle.diagnose(checked), unknownOptions(options, DIAGNOSE_KEYS));
  }

  exportDiagnosis(format: AnswerFormat, options: DiagnoseOptions & AnswerStyle = {}): Export {
    const checked = withoutUndefined({ ...options, top: checkedTop(options.top ?? undefined) });
    const unknown = unknownOptions(options, { ...DIAGNOSE_KEYS, ...STYLE_KEYS });
    return this.#warned(() => this.handle.exportDiagnosis(format, checked, checked), unknown);
  }

  exportRun(format: RunFormat = "run", contents: Contents = {}): RunExport {
    const pieces: Uint8Array<ArrayBuffer>[] = [];
    const warnings = this.writeRun((piece) => pieces.push(piece), format, contents);
    return { bytes: joined(pieces), warnings };
  }

  /** Hands the same bytes to `write` piece by piece, for a matrix that may not fit in memory. */
  writeRun(
    write: (piece: Uint8Array<ArrayBuffer>) => void,
    format: RunFormat = "run",
    contents: Contents = {},
  ): Warning[] {
    const warnings = guarded(() => this.handle.writeRun(write, format, withoutUndefined(contents)));
    return [...warnings, ...unknownOptions(contents, CONTENTS_KEYS)];
  }

  /** What was edited since the code last worked, if that is known. */
  change(): Change | null {
    return guarded(() => this.handle.change());
  }

  /** Replaces the change by a unified diff that leads to the code that ran. `since` names what it starts from. */
  setChange(diff: string | undefined, since?: string): void {
    guarded(() => this.handle.setChange(optionalText("diff", diff), optionalText("since", since)));
  }

  /** @internal */
  replaceChange(change: Change): void {
    guarded(() => this.handle.replaceChange(change));
  }

  /** What came of running the failing tests again, if they were. */
  experiments(): Experiments | null {
    return guarded(() => this.handle.experiments());
  }

  /** @internal */
  setExperiments(experiments: Experiments | undefined): void {
    // Through JSON, since the engine gives a default to a missing field but not to one that is `undefined`.
    guarded(() => this.handle.setExperiments(experiments && JSON.parse(JSON.stringify(experiments))));
  }

  /** @internal */
  setCircumstances(circumstances: Circumstances): void {
    guarded(() => this.handle.setCircumstances(JSON.parse(JSON.stringify(circumstances))));
  }

  /**
   * Adds the tests of an earlier run that this one did not run, marked `carried`, except those of `replacedFiles`.
   * @internal
   */
  carryOver(earlier: Run, replacedFiles: string[]): void {
    guarded(() => this.handle.carryOver(earlier.handle, replacedFiles));
  }

  /** Every recorded element of one kind, indexed by id. */
  layer(kind: LayerKind): Element[] {
    return guarded(() => this.handle.layer(kind));
  }

  /** The selected tests that ran an element of a layer. */
  covering(kind: LayerKind, id: number): Covering {
    return guarded(() => this.handle.covering(kind, wholeNumber("id", id)));
  }

  /** The passing test whose coverage is most like this test's. */
  nearestPassing(test: number): number | undefined {
    return guarded(() => this.handle.nearestPassing(wholeNumber("test", test)));
  }

  /** Frees the run's memory now, rather than when it is garbage-collected. */
  dispose(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }

  #warned<Result extends { warnings: Warning[] }>(call: () => Result, own: Warning[] = []): Result {
    return withWarnings(guarded(call), [...this.#warnings.load, ...this.#warnings.select, ...own]);
  }
}

function joined(pieces: Uint8Array<ArrayBuffer>[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    bytes.set(piece, offset);
    offset += piece.length;
  }
  return bytes;
}

/** Anything but a string would trap the engine. */
function optionalText(name: string, value: string | undefined): string | undefined {
  if (value === undefined || typeof value === "string") return value;
  throw invalidArgument(`${name} must be a string`);
}

function checkedTop(top: number | undefined): number | undefined {
  return top === undefined ? undefined : wholeNumber("top", Math.min(top, LARGEST_INDEX));
}

/** WebAssembly would silently wrap or truncate anything else. */
function wholeNumber(name: string, value: number): number {
  if (Number.isInteger(value) && value >= 0 && value <= LARGEST_INDEX) return value;
  throw invalidArgument(`${name} must be a whole number, not ${value}`);
}
