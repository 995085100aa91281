import type { RankOptions } from "../../../pkg/generated/engine.js";
import type { InputFile } from "../../../pkg/src/api/load.ts";
import { asFailure } from "../engine/failure.ts";
import { type Entries, type Entry, named, readEntries } from "../files/entries.ts";
import { bugsIn, joined, moveForDrop, waits } from "./drop.ts";
import { History } from "./history.ts";
import { addBaseline, removeEntry, startRun, startStudy } from "./moves.ts";
import { type Read, type Reading, Session } from "./session.ts";
import { EMPTY, type Move, type Step } from "./step.ts";
import type { Notice, Store } from "./store.ts";

/** Files, or a way to get them that takes time. */
export type Source = InputFile[] | ((signal: AbortSignal) => Promise<InputFile[]>);

/** What a job can do. Cancel stops either. */
interface Tools {
  read: Read;
  entriesOf(source: Source): Promise<Entries>;
}

/** Every way to change the list of files. Each is a job in the store's queue, and one that fails changes nothing. */
export class Loader {
  private controller = new AbortController();
  /** The run that `follow` last brought. */
  private followed?: Entry;

  constructor(private readonly store: Store) {}

  /** Stops the job that is under way, and those behind it. */
  cancel(): void {
    this.controller.abort();
    this.controller = new AbortController();
  }

  /** Takes files for whatever they seem to be. */
  drop(source: Source): Promise<void> {
    return this.moveWith(source, (added, step, read) =>
      moveForDrop(added, step, this.store.state.view, read),
    );
  }

  /** Takes files as more of the open run. */
  add(source: Source): Promise<void> {
    return this.moveWith(source, joined);
  }

  addBaseline(source: Source): Promise<void> {
    return this.moveWith(source, (added, step) => addBaseline(step, added));
  }

  /** Opens a run in place of the open one, as a step that Undo takes back. */
  replace(source: Source, options?: RankOptions): Promise<void> {
    return this.moveWith(source, (added, step) => ({ ...startRun(step, added), options }));
  }

  /** Opens what a host or an address names. That is where Undo ends, unless unsaved choices would be lost. */
  open(source: Source, options: () => RankOptions, url?: string): Promise<void> {
    const { store } = this;
    this.cancel();
    return this.job(async ({ read, entriesOf }) => {
      const entries = await entriesOf(source);
      const { session, failure } = await read(entries);
      if (session?.contents.obstacle?.code === "no-failing-coverage") throw session.contents.obstacle;
      const isStudy = failure?.code === "several-bugs";
      if (failure && !isStudy && store.snapshot) throw failure;
      const { step, ...move } = isStudy
        ? startStudy(EMPTY, await bugsIn(entries, read))
        : startRun(EMPTY, entries);
      const view = store.state.view === "files" ? "files" : undefined;
      await this.take({ view, ...move, step: { ...step, url }, options: options() }, read, !store.unsaved);
    });
  }

  close(): Promise<void> {
    this.cancel();
    return this.job(({ read }) =>
      this.take({ label: "Close the run", step: EMPTY }, read, !this.store.unsaved),
    );
  }

  /** Puts a newer recording in the place of the last one, in every step, and keeps the user's choices and view. */
  follow(source: Source): Promise<void> {
    return this.job(async ({ read, entriesOf }) => {
      const [old, entries] = [this.followed, await entriesOf(source)];
      const lists = new Map<Entries, Entries>();
      const renewed = (step: Step): Step => {
        if (!old || !step.entries.includes(old)) return step;
        const list = lists.get(step.entries) ?? step.entries.flatMap((one) => (one === old ? entries : one));
        lists.set(step.entries, list);
        return { ...step, entries: list };
      };
      const history = old ? this.store.state.history.map(renewed) : History.of<Step>({ entries });
      const reading = await read(history.value.entries);
      if (reading.failure) throw reading.failure;
      await this.store.enter(history, reading, { isSameRun: old !== undefined });
      this.followed = entries[0];
    });
  }

  /** Makes a move from the step that is current when its turn comes. */
  make(move: (from: Step) => Move): Promise<void> {
    return this.job(({ read }) => this.take(move(this.store.current), read));
  }

  /** Whatever is left stays on the list, even if it makes no run. */
  remove(entry: Entry): Promise<void> {
    return this.travel((history) => {
      const { step, label } = removeEntry(history.value, entry);
      return history.push(step, label);
    });
  }

  /** Goes to another step, reading its files if they are not the open ones. */
  travel(change: (history: History<Step>) => History<Step>): Promise<void> {
    return this.job(async ({ read }) => {
      const history = change(this.store.state.history);
      await this.store.enter(history, await read(history.value.entries));
    });
  }

  /** Ends the run's worker. The step stays, and `reload` opens it again. */
  unload(): Promise<void> {
    this.cancel();
    return this.job(() => this.store.enter(this.store.state.history, {}));
  }

  reload(): Promise<void> {
    return this.travel((history) => history);
  }

  private moveWith(
    source: Source,
    decide: (added: Entries, from: Step, read: Read) => Move | Promise<Move>,
  ): Promise<void> {
    return this.job(async ({ read, entriesOf }) =>
      this.take(await decide(await entriesOf(source), this.store.current, read), read),
    );
  }

  private async take(move: Move, read: Read, startsHistory = false): Promise<void> {
    const { store } = this;
    const { step, label, says, offers = [] } = move;
    const reading = await read(step.entries);
    if (reading.failure && !waits(reading) && step.entries !== store.current.entries) throw reading.failure;
    await store.enter(
      startsHistory ? History.of(step) : store.state.history.push(step, label),
      reading,
      move,
    );

    if (typeof says === "function") await reading.session?.fetchTests();
    const text = typeof says === "function" ? store.snapshot && says(store.snapshot) : says;
    const actions: Notice["actions"] = offers.map((offer) => ({
      label: offer.label,
      run: () => this.make(() => offer),
    }));
    if (text) store.set({ notice: { text, actions } });
  }

  /** Of the runs that a job reads, all but the one that ends up open are closed. */
  private job(work: (tools: Tools) => Promise<void>): Promise<void> {
    const { store } = this;
    const { signal } = this.controller;
    const readings = new Map<Entries, Reading>();
    const read: Read = async (entries) => {
      const reading = readings.get(entries) ?? (await this.read(entries, signal));
      readings.set(entries, reading);
      signal.throwIfAborted();
      return reading;
    };
    const entriesOf = async (source: Source): Promise<Entries> => {
      store.set({ loading: { name: "the files" } });
      const entries = await readEntries(Array.isArray(source) ? source : await source(signal), signal);
      if (entries.length > 0) return entries;
      throw { code: "nothing-usable", message: "There are no files in what you gave." };
    };
    return store.enqueue(async () => {
      try {
        signal.throwIfAborted();
        await work({ read, entriesOf });
      } catch (error) {
        if (!signal.aborted) store.refuse(asFailure(error));
      }
      for (const { session } of readings.values())
        if (session !== store.snapshot?.session) store.retire(session);
      store.set({ loading: undefined });
    });
  }

  private async read(entries: Entries, signal: AbortSignal): Promise<Reading> {
    const { snapshot, waiting } = this.store.state;
    if (entries.length === 0) return {};
    if (entries === this.store.current.entries && (snapshot || waiting))
      return { session: snapshot?.session, failure: waiting };
    const progress = (fraction: number): void => {
      if (!signal.aborted) this.store.set({ loading: { name: named(entries), fraction } });
    };
    progress(0);
    return Session.load(entries, progress, signal).then(
      (session) => ({ session }),
      (error) => ({ failure: asFailure(error) }),
    );
  }
}
