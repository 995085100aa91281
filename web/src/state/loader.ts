import type { InputFile } from "../../../pkg/src/api/load.ts";
import { asFailure, type Failure } from "../engine/failure.ts";
import { counted } from "../ui/format.ts";
import {
  apartFrom,
  enriches,
  extended,
  inputOf,
  isPartial,
  joined,
  PARTIAL,
  usesMore,
  WAITING,
} from "./joining.ts";
import { type Input, Session } from "./session.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Notice, Store } from "./store.ts";

/** Files, or a way to get them that takes time. */
export type Source = InputFile[] | ((signal: AbortSignal) => Promise<InputFile[]>);

/** With `withTests`, the run is ready to be compared with the open one. */
type Attempt = (input: Input, withTests?: boolean) => Promise<Session | Failure>;

/** Decides what new files mean: a run of their own, more for the open run, or the start of one. */
export class Loader {
  private controller?: AbortController;

  constructor(private readonly store: Store) {}

  cancel(): void {
    this.controller?.abort();
    this.store.set({ loading: undefined });
  }

  close(): void {
    this.cancel();
    this.store.set({ study: undefined, waiting: undefined, notice: undefined });
    void this.store.adopt();
  }

  /** Opens these files and no others. */
  open(source: Source): Promise<void> {
    return this.job(source, async (files, attempt) => this.settle(files, await attempt(inputOf(files))));
  }

  /** A complete run replaces the open one. Anything less joins the open run, or the files that wait, if it helps there. */
  drop(source: Source): Promise<void> {
    return this.job(source, async (files, attempt) => {
      const { waiting, snapshot, study, view } = this.store.state;
      const alone = await attempt(inputOf(files));
      const refusal = alone instanceof Session ? undefined : alone.code;
      if (study && view === "study" && refusal && [...PARTIAL, "several-bugs"].includes(refusal)) {
        const actions = [{ label: "Start a new study instead", run: () => this.open(files) }];
        const notice = { text: `Added ${counted(files.length, "file")} to the study.`, actions };
        return this.store.set({ study: joined(study, files), notice });
      }
      if (!isPartial(alone)) {
        await this.settle(files, alone, snapshot);
        if (refusal ? refusal === "several-bugs" && files.length === 1 : view === "study")
          this.offerToStudy();
        return;
      }
      const all = joined(waiting?.files ?? [], files);
      const withWaiting = waiting && (await attempt(inputOf(all)));
      // Files that complete the waiting ones were meant for them, even if the open run could use them too.
      const completes = withWaiting instanceof Session && !withWaiting.contents.obstacle;
      if (!completes && snapshot && (refusal || snapshot.obstacle)) {
        const together = await attempt(extended(snapshot, files), true);
        if (together instanceof Session && enriches(together, snapshot.session, files))
          return this.extend(snapshot, together, files);
      }
      if (withWaiting && usesMore(withWaiting, waiting.failure))
        return this.settle(all, withWaiting, snapshot);
      return this.settle(files, alone, snapshot);
    });
  }

  /** Reads a run again, with more files or with the results of an earlier run. */
  add(files: InputFile[], as: "files" | "baseline", to = this.store.snapshot): Promise<void> {
    if (!to) return this.drop(files);
    return this.job(files, async (_, attempt) => {
      const together = await attempt(
        as === "files" ? extended(to, files) : { ...to.session.input, baseline: files },
        true,
      );
      return together instanceof Session ? this.extend(to, together, files, as) : this.store.refuse(together);
    });
  }

  /** Only the latest job counts. Of the runs that it loads, all but the one that ends up open are closed. */
  private async job(
    source: Source,
    decide: (files: InputFile[], attempt: Attempt) => Promise<void>,
  ): Promise<void> {
    this.controller?.abort();
    const { signal } = (this.controller = new AbortController());
    const loaded: Session[] = [];
    const attempt: Attempt = async (input, withTests) => {
      const progress = (fraction: number): void =>
        void (signal.aborted || this.store.set({ loading: { name: input.name, fraction } }));
      progress(0);
      const result = await Session.load(input, progress, signal).catch(asFailure);
      if (result instanceof Session) loaded.push(result);
      if (result instanceof Session && withTests)
        await Promise.all([result.fetchTests(), this.store.snapshot?.session.fetchTests()]);
      signal.throwIfAborted();
      return result;
    };
    try {
      this.store.set({ loading: { name: "the files" }, notice: undefined });
      const files = Array.isArray(source) ? source : await source(signal);
      signal.throwIfAborted();
      if (files.length === 0)
        this.store.refuse({ code: "nothing-usable", message: "There are no files in what you gave." });
      else await decide(files, attempt);
    } catch (error) {
      if (!signal.aborted) this.store.refuse(asFailure(error));
    }
    for (const session of loaded) if (session !== this.store.snapshot?.session) session.close();
    if (!signal.aborted) this.cancel();
  }

  private async settle(files: InputFile[], result: Session | Failure, replaced?: Snapshot): Promise<void> {
    if (!(result instanceof Session)) {
      if (result.code === "several-bugs") return this.store.set({ study: files, view: "study" });
      if (WAITING.includes(result.code)) this.store.set({ waiting: { files, failure: result } });
      return this.store.refuse(result);
    }
    const { obstacle, inventory } = result.contents;
    if (obstacle?.code === "no-failing-coverage") return this.store.refuse({ ...obstacle, inventory });
    await this.store.adopt(result);
    const { view } = this.store.state;
    const leaves = view === "study" || view === "files" || replaced?.obstacle?.code === "no-outcomes";
    this.store.set({
      waiting: undefined,
      notice: replaced && this.replacement(replaced, result.input),
      view: obstacle?.code === "no-outcomes" ? "tests" : leaves ? "ranking" : view,
    });
  }

  /** One bug alone opens as a run, and a catalogue alone as a study, though the two may be meant for each other. */
  private offerToStudy(): void {
    const { study, snapshot, notice } = this.store.state;
    if (!study || !snapshot || notice?.failure) return;
    const { name, files } = snapshot.session.input;
    const all = joined(study, files);
    if (all.length === study.length) return;
    const run = (): void => this.store.set({ study: all, view: "study", notice: undefined });
    const actions = [{ label: "Add it to the study", run }, ...(notice?.actions ?? [])];
    this.store.set({ notice: { text: notice?.text ?? `${name} is still open.`, actions } });
  }

  private replacement(old: Snapshot, { name, files }: Input): Notice {
    return {
      text: `Opened ${name} in place of ${old.session.input.name}.`,
      actions: [
        {
          label: "Merge the two",
          run: () => this.add(apartFrom(old.session.input.files, files), "files", old),
        },
        { label: "Use it as the baseline instead", run: () => this.add(files, "baseline", old) },
      ],
    };
  }

  private async extend(old: Snapshot, session: Session, files: InputFile[], as = "files"): Promise<void> {
    const keepsChoices = session.numbersLike(old.session);
    await this.store.adopt(session, keepsChoices ? old.history : undefined);
    const added = as === "files" ? counted(files.length, "file") : "a baseline";
    const replaced =
      as === "files" ? old.session.input.files.length + files.length - session.input.files.length : 0;
    const instead = replaced > 0 ? `, in place of ${replaced} of the same name` : "";
    const lost =
      !keepsChoices && old.history.undoLabel ? " Its tests changed, so your choices were reset." : "";
    const actions = [{ label: "Show the files", run: () => this.store.show("files") }];
    if (as === "files")
      actions.push({
        label: "Start a new run instead",
        run: () => void this.store.adopt().then(() => this.open(files)),
      });
    const view = old.obstacle && this.store.snapshot?.ranked ? "ranking" : this.store.state.view;
    this.store.set({
      waiting: undefined,
      view,
      notice: { text: `Added ${added} to ${session.input.name}${instead}.${lost}`, actions },
    });
  }
}
