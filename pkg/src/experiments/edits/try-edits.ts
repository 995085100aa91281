// Tries small edits on the suspects, likeliest first.
import type { Span } from "../../../generated/engine.js";
import type { Allowance } from "../budget.ts";
import type { Failure, Investigation } from "../investigation.ts";
import type { Attempt, Overlay } from "../lab/lab.ts";
import type { Result } from "../lab/result.ts";
import { isScript, locator, parses } from "../source-text.ts";
import type { Suite, Suspect } from "../suite.ts";
import { type Alteration, Trial } from "../trial.ts";
import { applied, type Edit, findEdits } from "./find-edits.ts";
import { EDIT_KINDS } from "./kinds/index.ts";
import { withSwitches } from "./switches.ts";

/** Each file with switches has to be compiled again. */
const MOST_FILES = 10;
const MOST_EDITS = 2000;
/** A long shot waits for the other edits of so many times as many suspects. */
const LONG_SHOT_DELAY = 4;
/** An edit that is on just once is tried at the first and last few evaluations. */
const FLIPS = { first: 2, last: 4 };
/** How often to make sure that edits have left the failure as it was. */
const CONTROL_EVERY = 40;
/** Each edit that needs a reload takes more reloads to check. */
const MOST_SLOW_FINDS = 3;

interface Planned extends Edit {
  id: number;
  file: string;
  source: string;
  place: Span;
}

function plan(suite: Suite, suspects: Suspect[]): Planned[] {
  const files = [...new Set(suspects.map(({ file }) => file))].slice(0, MOST_FILES);
  const edits = files.flatMap((file) => {
    const source = suite.text(file);
    if (source === undefined || !isScript(file) || !parses(file, source)) return [];
    const own = suspects.filter((suspect) => suspect.file === file);
    const locate = locator(source);
    return findEdits(file, source, own).map((edit) => {
      const [start, end] = [locate(edit.start), locate(edit.end)];
      const place = { file, ...start, endLine: end.line, endColumn: end.column };
      return { ...edit, file, source, place, suspect: suspects.indexOf(own[edit.suspect] as Suspect) };
    });
  });
  const kindRank = ({ kind }: Edit): number => EDIT_KINDS.indexOf(kind);
  const turn = (edit: Edit): number => (edit.suspect + 1) * (edit.kind.isLongShot ? LONG_SHOT_DELAY : 1);
  const sorted = edits.sort((a, b) => turn(a) - turn(b) || kindRank(a) - kindRank(b));
  return sorted.slice(0, MOST_EDITS).map((edit, id) => ({ ...edit, id }));
}

/** An edit that would not parse must not spoil the others. */
function switchedText(edits: Planned[]): string {
  const { file = "", source = "" } = edits[0] ?? {};
  const all = withSwitches(file, source, edits);
  return parses(file, all)
    ? all
    : withSwitches(
        file,
        source,
        edits.filter((edit) => parses(file, applied(source, edit))),
      );
}

/** The edits for some suspects, compiled in, and sorted by what it takes to try them. */
export class EditBatch {
  readonly #edits: Planned[];
  readonly #overlay: Overlay;
  /** Those that have no effect unless modules load afresh. Known after `tryLive`. */
  #slow: Planned[] = [];
  /** The first run after a load, if switches leave the failure as it is. */
  #loading?: Result;

  constructor(
    private readonly investigation: Investigation,
    private readonly failure: Failure,
    suspects: Suspect[],
  ) {
    this.#edits = plan(investigation.suite, suspects);
    const files = new Set(this.#edits.map(({ file }) => file));
    this.#overlay = new Map(
      [...files].map((file) => [file, switchedText(this.#edits.filter((edit) => edit.file === file))]),
    );
  }

  /** Tries the edits that need no reload. */
  async tryLive(goOn: Allowance): Promise<Trial[]> {
    const { investigation, failure } = this;
    const { lab } = investigation;
    this.#slow = this.#edits.filter(({ kind }) => !kind.once);
    if (!lab.isLive || this.#edits.length === 0) return [];
    const attempt: Attempt = { tests: failure.toRun, overlay: this.#overlay };
    const loading = await lab.run({ ...attempt, fresh: "modules" });
    if (!failure.showsIn(loading)) return [];
    this.#loading = loading;
    const usual = await lab.run(attempt);
    // State that the prelude has spoiled stays spoiled, whatever an edit does later.
    const repeats = !failure.isSpoiled && failure.showsIn(usual);
    const [early, live] = [new Map(loading.report.reached), new Map(repeats ? usual.report.reached : [])];
    this.#slow = this.#slow.filter(
      ({ id, site, file }) => !live.has(id) && (site ? early.has(id) : loading.served.includes(file)),
    );

    const trials: Trial[] = [];
    // The count of evaluations must be that of one test.
    const single = { ...attempt, tests: failure.samples.slice(0, 1), usual };
    const evaluations = new Map(repeats ? (await lab.run(single)).report.reached : []);
    for (const edit of this.#edits.filter(({ id }) => live.has(id))) {
      if (!goOn()) break;
      investigation.say("Trying small edits");
      const trial = edit.kind.once
        ? await this.#tryOnce(edit, single, evaluations.get(edit.id) ?? 0)
        : await this.#tryAlways(edit, { ...attempt, usual });
      if (trial) trials.push(this.#keep(trial));
      if (trial && trials.length % CONTROL_EVERY === 0) await this.#reloadIfSpoiled({ ...attempt, usual });
    }
    return trials;
  }

  /** Tries the edits that need a reload, from where it last left off. */
  async trySlow(goOn: Allowance): Promise<Trial[]> {
    const { investigation, failure } = this;
    const trials: Trial[] = [];
    while (goOn() && trials.filter(({ isPromising }) => isPromising).length < MOST_SLOW_FINDS) {
      const edit = this.#slow.shift();
      if (!edit) break;
      investigation.say("Trying small edits that need a reload");
      const alteration = { ...this.#alterationOf(edit), actsEarly: true };
      const how: Partial<Attempt> =
        this.#loading && edit.site
          ? { overlay: this.#overlay, switch: { id: edit.id }, usual: this.#loading }
          : { overlay: alteration.files?.(), isEdit: true, usual: failure.control };
      const result = await investigation.experiment({ tests: failure.toRun, fresh: "modules", ...how });
      if (result.served.includes(edit.file))
        trials.push(
          this.#keep(new Trial(alteration, failure, investigation.suite).note(failure.samples, result)),
        );
    }
    return trials;
  }

  #keep(trial: Trial): Trial {
    this.investigation.trials.push(trial);
    return trial;
  }

  #alterationOf(edit: Planned): Alteration {
    const { kind, file, source, place, text } = edit;
    const files = kind.once ? undefined : (): Overlay => new Map([[file, applied(source, edit)]]);
    return { kind: kind.id, places: [place], text, files, mayRepair: !kind.once };
  }

  /** Reloads if an edit has left state behind that alters the failure. */
  async #reloadIfSpoiled(attempt: Attempt): Promise<void> {
    const { lab } = this.investigation;
    const control = { ...attempt, tests: this.failure.toRun };
    if (this.failure.showsIn(await lab.run(control))) return;
    for (const fresh of ["modules", "process"] as const)
      if (this.failure.showsIn(await lab.run({ ...control, usual: undefined, fresh }))) return;
  }

  /** A pass counts only if the test fails again with the edit off, and passes again with it on. */
  async #switchOn(attempt: Attempt, on: Attempt["switch"]): Promise<Result> {
    const { lab } = this.investigation;
    const result = await this.investigation.experiment({ ...attempt, switch: on });
    const hasHelped = this.failure.mendedIn(result).length > 0;
    if (hasHelped || result.isVoid)
      await this.#reloadIfSpoiled({ ...attempt, usual: result.hasCrashed ? undefined : attempt.usual });
    return hasHelped ? lab.run({ ...attempt, switch: on }) : result;
  }

  async #tryAlways(edit: Planned, attempt: Attempt): Promise<Trial> {
    const alteration = { ...this.#alterationOf(edit), live: { overlay: this.#overlay, id: edit.id } };
    const result = await this.#switchOn(attempt, { id: edit.id });
    return new Trial(alteration, this.failure, this.investigation.suite).note(this.failure.samples, result);
  }

  async #tryOnce(edit: Planned, attempt: Attempt, evaluations: number): Promise<Trial | undefined> {
    // With one evaluation, it is the same as an edit that is always on.
    if (evaluations < 2) return undefined;
    const last = Array.from({ length: FLIPS.last }, (_, n) => evaluations - n);
    const first = Array.from({ length: FLIPS.first }, (_, n) => n + 1);
    const trial = new Trial(this.#alterationOf(edit), this.failure, this.investigation.suite);
    for (const only of new Set([...last, ...first].filter((n) => n >= 1))) {
      trial.note(attempt.tests, await this.#switchOn(attempt, { id: edit.id, only }));
      if (trial.mended.length > 0) break;
    }
    return trial;
  }
}
