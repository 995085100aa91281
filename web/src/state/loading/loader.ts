import { asFailure } from "../../engine/failure.ts";
import { type Entries, type Entry, isSameList } from "../../files/entries.ts";
import { History } from "../history.ts";
import { EMPTY, type Move, type Step, type Wish } from "../step.ts";
import type { Store } from "../store.ts";
import { moveForDrop, moveForHost } from "./drop.ts";
import { Job, type Source } from "./job.ts";
import { join } from "./join.ts";
import { addBaseline, removeEntry, startRun } from "./moves.ts";
import { type Read, waits } from "./reading.ts";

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
    return this.receive(source, (from, added, read) => moveForDrop(from, added, read, this.store.state.view));
  }

  /** Takes files as more of the open run. */
  add(source: Source): Promise<void> {
    return this.receive(source, join);
  }

  addBaseline(source: Source): Promise<void> {
    return this.receive(source, addBaseline);
  }

  /** Takes files as a run of their own. */
  replace(source: Source, wish?: Wish): Promise<void> {
    return this.receive(source, (from, added) => ({ ...startRun(from, added), wish }));
  }

  /** Opens what a host or an address names. `wish` is asked once the files are read. */
  open(source: Source, url: string | undefined, wish: () => Wish): Promise<void> {
    this.cancel();
    return this.receive(source, async (from, added, read) => {
      const move = await moveForHost(from, added, read);
      return { ...move, step: { ...move.step, url }, wish: { ...wish(), ...move.wish }, startsAfresh: true };
    });
  }

  close(): Promise<void> {
    this.cancel();
    return this.make(() => ({ label: "Close the run", step: EMPTY, startsAfresh: true }));
  }

  /** Makes a move from the step that is current when its turn comes. */
  make(move: (from: Step) => Move): Promise<void> {
    return this.run(({ read }) => this.take(move(this.store.current), read));
  }

  /** Whatever is left stays on the list, even if it makes no run. */
  remove(entry: Entry): Promise<void> {
    return this.travel((history) => history.push(removeEntry(history.value, entry), `Remove ${entry.name}`));
  }

  /** Goes to another step, reading its files if they are not the open ones. */
  travel(change: (history: History<Step>) => History<Step>): Promise<void> {
    return this.run(async ({ read }) => {
      const history = change(this.store.state.history);
      await this.store.enter(history, await read(history.value.entries));
    });
  }

  /** Puts a newer recording in the place of the last one, in every step, and keeps the user's choices and view. */
  follow(source: Source): Promise<void> {
    return this.run(async (job) => {
      const [old, entries] = [this.followed, await job.entriesOf(source)];
      const renewed = (step: Step): Step => ({
        ...step,
        entries: step.entries.flatMap((entry) => (entry === old ? entries : entry)),
      });
      const history = old ? this.store.state.history.map(renewed) : History.of<Step>({ entries });
      const reading = await job.read(history.value.entries);
      if (reading.failure) throw reading.failure;
      await this.store.enter(history, reading, { isSameRun: old !== undefined });
      this.followed = entries[0];
    });
  }

  /** Ends the run's worker. The step stays, and `reload` opens it again. */
  unload(): Promise<void> {
    this.cancel();
    return this.run(() => this.store.enter(this.store.state.history, {}));
  }

  reload(): Promise<void> {
    return this.travel((history) => history);
  }

  private receive(
    source: Source,
    decide: (from: Step, added: Entries, read: Read) => Move | Promise<Move>,
  ): Promise<void> {
    return this.run(async (job) => {
      const added = await job.entriesOf(source);
      await this.take(await decide(this.store.current, added, job.read), job.read);
    });
  }

  private async take(
    { step, label, says, findings, offers = [], wish, startsAfresh }: Move,
    read: Read,
  ): Promise<void> {
    const { store } = this;
    const reading = await read(step.entries);
    if (reading.failure && !waits(reading) && !isSameList(step.entries, store.current.entries))
      throw reading.failure;
    const history = startsAfresh && !store.unsaved ? History.of(step) : store.state.history.push(step, label);
    await store.enter(history, reading, wish);

    const text = [says, store.snapshot && (await findings?.(store.snapshot))].filter(Boolean).join(" ");
    const actions = offers.map((offer) => ({ label: offer.label, run: () => this.make(() => offer) }));
    if (text) store.set({ notice: { text, actions } });
  }

  private run(work: (job: Job) => Promise<void>): Promise<void> {
    const { signal } = this.controller;
    return this.store.enqueue(async () => {
      if (signal.aborted) return;
      const job = new Job(this.store, signal);
      await work(job).catch((error) => signal.aborted || this.store.refuse(asFailure(error)));
      job.end();
    });
  }
}
