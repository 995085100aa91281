// Decides which row is charged as tests and hooks start, overlap and end.
import { IDLE_ROW } from "../protocol.ts";
import type { CallbackFollower, Host } from "./host.ts";
import type { Ledger } from "./ledger.ts";
import { Loads } from "./loads.ts";
import { Row } from "./row.ts";

/** Concurrent tests can take turns millions of times without letting a checkpoint run. */
const MAX_UNSAVED_COUNTS = 100_000;

export interface Activity {
  name: string;
  /** A `load` is the loading of a test file. */
  kind: "test" | "hook" | "load";
  /** The id of the suite or test whose inner tests it counts for. */
  sharedWith?: number;
  concurrent?: boolean;
}

export class Timeline {
  readonly loads: Loads;
  readonly #running = new Map<Row, Activity>();
  #rows = 0;
  /** The ended test whose timer fired last, if no test has started since. */
  #leaker?: Row;
  /** Follows callbacks back to the test that caused them. It slows promises, so it is on only while needed. */
  readonly #follower: CallbackFollower;

  constructor(
    readonly ledger: Ledger,
    private readonly host: Host,
  ) {
    this.#follower = host.followCallbacks(
      () => ledger.current,
      (row) => this.focus(row),
    );
    this.loads = new Loads(ledger, () => [...this.#running.values()].some(({ kind }) => kind !== "load"));
  }

  open(activity: Activity): Row {
    const { ledger } = this;
    const { name, sharedWith, concurrent } = activity;
    const row = new Row(++this.#rows);
    this.#running.set(row, activity);
    this.#leaker = undefined;
    if (concurrent) this.#follower.enable();
    ledger.chargeTo(concurrent ? row : this.#foreground());
    ledger.save(ledger.idle);
    ledger.journal.write({ type: "open", row: row.id, at: this.host.now(), name, sharedWith });
    return row;
  }

  close(row: Row): void {
    const { ledger } = this;
    const activity = this.#running.get(row);
    if (!activity) return;
    this.#running.delete(row);
    if (activity.kind === "test") row.endedTest = activity.name;
    if (activity.concurrent && ![...this.#running.values()].some((other) => other.concurrent)) {
      this.#follower.disable();
    }
    if (ledger.current.id === row.id || ledger.current.endedTest) ledger.chargeTo(this.#foreground());
    this.loads.saveUnfinished(row);
    ledger.save(row);
    ledger.journal.write({ type: "close", row: row.id, at: this.host.now() });
  }

  /** Charges one of several rows that are running at once. */
  focus(row: Row | undefined): void {
    if (!row || !this.#running.has(row)) return;
    this.ledger.chargeTo(row);
    if (row.counts.length > MAX_UNSAVED_COUNTS) this.ledger.saveCounts(row);
  }

  /** Runs a timer's callback. If the test that set it has ended, that test is charged all the same. */
  runFor<T>(origin: Row, callback: () => T): T {
    if (origin.endedTest === undefined) return callback();
    const { ledger } = this;
    const interrupted = ledger.current;
    ledger.chargeTo((this.#leaker = origin));
    try {
      return callback();
    } finally {
      // The callback may be the runner's own, and have started the next test.
      if (ledger.current === origin)
        ledger.chargeTo(interrupted.endedTest ? this.#foreground() : interrupted);
      if (ledger.save(origin)) ledger.noteLeak(origin, [interrupted]);
    }
  }

  /** The rows of what has just run for no running test. What no test was charged with gets a row of its own. */
  takeStrayWork(): number[] {
    const { ledger } = this;
    const [row, at] = [++this.#rows, this.host.now()];
    ledger.journal.write({ type: "open", row, at, name: "" });
    ledger.idle.id = row;
    ledger.save(ledger.idle);
    ledger.idle.id = IDLE_ROW;
    ledger.journal.write({ type: "close", row, at });
    return this.#leaker ? [row, this.#leaker.id] : [row];
  }

  /** Saves what a kill would lose. Returns whether anything had run outside tests. */
  checkpoint(): boolean {
    for (const row of this.#running.keys()) this.ledger.saveCounts(row);
    return this.ledger.save(this.ledger.idle);
  }

  /** Saves what is unsaved, as the process exits. */
  saveAll(): void {
    for (const row of [this.ledger.current, ...this.#running.keys(), this.ledger.idle]) {
      this.ledger.save(row);
      this.loads.saveUnfinished(row);
    }
  }

  /** The innermost activity. A test that starts during a hook is only waiting for it. */
  #foreground(): Row {
    const running = [...this.#running];
    const hook = running.findLast(([, { kind, concurrent }]) => kind === "hook" && !concurrent);
    return (hook ?? running.at(-1))?.[0] ?? this.ledger.idle;
  }
}
