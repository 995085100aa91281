// Turns one edit on, and stops it if it runs away.
import type { Switch } from "../../../generated/engine.js";

/** How much a process may grow in one job. */
const MOST_GROWTH = 2 ** 30;
const LOOK_EVERY_MS = 20;

// Taken before any test can fake them.
const now = performance.now.bind(performance);
const { rss } = process.memoryUsage;

export class Switchboard {
  steps = 0;
  stopped = false;
  /** How often each switch was reached. */
  reached = new Map<number, number>();
  #on?: Switch;
  #visits = 0;
  #stepLimit = Infinity;
  #mostSteps = Infinity;
  #mostMemory = Infinity;
  #nextLook = 0;

  reset(on?: Switch, mostSteps = Infinity): void {
    this.#on = on;
    this.#stepLimit = this.#mostSteps = mostSteps;
    this.#mostMemory = on ? rss() + MOST_GROWTH : Infinity;
    this.steps = this.#visits = 0;
    this.stopped = false;
    this.reached = new Map();
  }

  isOn(id: number): boolean {
    this.step();
    const on = this.#on;
    if (!on) this.reached.set(id, (this.reached.get(id) ?? 0) + 1);
    return on?.id === id && (!on.only || on.only === ++this.#visits);
  }

  step(): void {
    if (++this.steps > this.#mostSteps) this.stop("took too many steps");
    // Doubling fills the memory in a few dozen steps, so the first ones are watched closely.
    if (!this.#on || (this.steps > 4096 && this.steps % 256 !== 0) || now() < this.#nextLook) return;
    this.#nextLook = now() + LOOK_EVERY_MS;
    if (rss() > this.#mostMemory) this.stop("used too much memory");
  }

  /** Switches the edit off too, so that the test's own hooks can clean up. */
  stop(reason: string): never {
    this.stopped = true;
    this.#on = undefined;
    this.#mostSteps = this.steps + this.#stepLimit;
    throw new Error(`faultlens ended an experiment that ${reason}.`);
  }
}
