// Lets a long-lived command take questions between its rounds, with the runner kept alive.
import { Printer } from "./printer.ts";
import type { Printed, Question } from "./question.ts";

/** A live runner may hold a port or a database that the user's own commands need. */
const IDLE_MS = 120_000;

/** Questions and rounds take turns, since tests may share state. */
export class Desk {
  readonly #printer: Printer;
  #queue: Promise<unknown> = Promise.resolve();
  #idle?: NodeJS.Timeout;

  constructor(runFile: string) {
    this.#printer = new Printer(runFile);
  }

  print(question: Question, signal: AbortSignal): Promise<Printed> {
    return this.#inTurn(() => this.#printer.print(question, signal));
  }

  /** Ends the live runner first. */
  alone<T>(work: () => Promise<T>): Promise<T> {
    return this.#inTurn(() => this.#printer.close().then(work));
  }

  close(): Promise<void> {
    return this.#inTurn(() => this.#printer.close());
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = result
      .catch(() => undefined)
      .then(() => {
        clearTimeout(this.#idle);
        this.#idle = setTimeout(() => void this.close(), IDLE_MS).unref();
      });
    return result;
  }
}
