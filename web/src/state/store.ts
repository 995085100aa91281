import type { ElementId, RankOptions, Selection, TestId } from "../../../pkg/generated/engine.js";
import type { InputFile } from "../../../pkg/src/api/load.ts";
import { asFailure, type Failure } from "../engine/failure.ts";
import { carried, type Cursor, type Place, selectedIn, suspectAt } from "./cursor.ts";
import type { Edit } from "./edits.ts";
import { History } from "./history.ts";
import { Loader } from "./loader.ts";
import type { Session } from "./session.ts";
import { type Snapshot, type Suspect, takeSnapshot } from "./snapshot.ts";

export type Theme = "auto" | "light" | "dark";

export interface Notice {
  text: string;
  /** Set if the notice reports a refusal. */
  failure?: Failure;
  actions?: { label: string; run(): unknown }[];
}

export interface State extends Cursor {
  snapshot?: Snapshot;
  /** What the user asked for. The snapshot catches up. */
  options: RankOptions;
  /** The test whose details the Tests view shows. */
  test?: TestId;
  view: string;
  theme: Theme;
  whyOpen: boolean;
  notice?: Notice;
  /** The load that is under way. */
  loading?: { name: string; fraction?: number };
  /** Files that make no run yet, and why. */
  waiting?: { files: InputFile[]; failure: Failure };
  /** Several bugs, for the Study view. */
  study?: InputFile[];
}

/** All the state of one viewer, and every way to change it. */
export class Store {
  state: Readonly<State> = { options: {}, view: "ranking", theme: "auto", whyOpen: true };
  readonly loader = new Loader(this);
  private readonly listeners = new Set<() => void>();
  private readonly work = new Set<Promise<unknown>>();
  private queue: Promise<unknown> = Promise.resolve();

  get snapshot(): Snapshot | undefined {
    return this.state.snapshot;
  }

  get selected(): Suspect | undefined {
    const ranked = this.snapshot?.ranked;
    return ranked && selectedIn(ranked, this.state);
  }

  /** Whether the engine still owes an answer. */
  get busy(): boolean {
    return this.work.size > 0 || this.state.loading !== undefined;
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  set(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.listeners) listener();
  }

  /** Counts as busy until `task` is done, and shows its failure if it has one. */
  async track(task: Promise<unknown>): Promise<void> {
    this.work.add(task);
    queueMicrotask(() => this.set({}));
    await task.catch((error) => this.fail(asFailure(error)));
    this.work.delete(task);
    this.set({});
  }

  refuse(failure: Failure, actions?: Notice["actions"]): void {
    this.set({ notice: { text: failure.message, failure, actions } });
  }

  /** Reports a question that the open run could not answer. After a trap its worker is of no more use. */
  private fail(failure: Failure): void {
    const files = failure.code === "engine-stopped" && this.snapshot?.session.input.files;
    this.refuse(failure, files ? [{ label: "Read the run again", run: () => this.loader.open(files) }] : []);
  }

  show(view: string): void {
    this.set({ view });
  }

  showTest(test: TestId): void {
    this.set({ test, view: "tests" });
  }

  select(picked: ElementId): void {
    this.set({ picked, place: undefined });
  }

  /** Selects a line, and the suspect that it belongs to. */
  selectLine(place: Place): void {
    const ranked = this.snapshot?.ranked;
    this.set({ place, picked: (ranked && suspectAt(ranked, place))?.id ?? this.state.picked });
  }

  showLine(place: Place): void {
    this.selectLine(place);
    this.show("code");
  }

  /** Selects the next suspect down the list, or up it. */
  step(by: 1 | -1): void {
    const suspects = this.state.listed ?? this.snapshot?.ranked?.suspects ?? [];
    const next = this.selected && suspects[suspects.indexOf(this.selected) + by];
    if (next) this.select(next.id);
  }

  setOptions(change: RankOptions): void {
    const options = { ...this.state.options, ...change };
    this.set({ options: this.snapshot ? suited(options, this.snapshot.session) : options });
    this.revise((history) => history);
  }

  edit({ label, apply }: Edit): void {
    this.revise((history) => history.push({ ...history.value, ...apply(history.value) }, label));
  }

  undo(): void {
    this.revise((history) => history.undo());
  }

  redo(): void {
    this.revise((history) => history.redo());
  }

  /** Makes a loaded run the open one, or with no argument closes the open one. */
  async adopt(session?: Session, history = History.of(session?.contents.selection ?? {})): Promise<void> {
    const asked = this.state.options;
    const options = session ? suited(asked, session) : asked;
    const snapshot = session && (await takeSnapshot(session, history, options));
    this.snapshot?.session.close();
    // What was asked of the old worker will never be answered.
    this.work.clear();
    this.queue = Promise.resolve();
    const latest = this.state.options;
    this.set({ snapshot, options, picked: undefined, place: undefined, test: undefined });
    if (session) void this.track(session.fetchTests());
    if (latest !== asked) this.setOptions(latest);
  }

  /** Changes run one after another, each on the outcome of the last, and one that is refused changes nothing. */
  private revise(change: (history: History<Selection>) => History<Selection>): void {
    const revised = this.queue.then(async () => {
      const before = this.snapshot;
      if (!before) return;
      const snapshot = await takeSnapshot(before.session, change(before.history), this.state.options);
      if (this.snapshot !== before) return;
      this.set({ snapshot, ...carried(this.state, before.ranked, snapshot.ranked) });
    });
    this.queue = this.track(revised);
  }
}

/** Drops a level or weights that a run has no data for, since its controls could not undo them. */
function suited(options: RankOptions, session: Session): RankOptions {
  const level = [options.level ?? "function", "function" as const, "statement" as const].find((level) =>
    session.hasLevel(level),
  );
  const hasWeights = session.contents.summary.hasStacks && level !== "statement";
  return { ...options, level, weights: hasWeights ? options.weights : undefined };
}
