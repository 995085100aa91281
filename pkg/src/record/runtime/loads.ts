// Keeps a module's load-time code apart from the test that happens to be the first to need it.
import { IDLE_ROW } from "../protocol.ts";
import type { Ledger } from "./ledger.ts";
import { Row } from "./row.ts";

export class Loads {
  /** Each load under way, with the row that it interrupted. */
  readonly #pending = new Map<Row, Row>();

  constructor(
    private readonly ledger: Ledger,
    private readonly testIsRunning: () => boolean,
  ) {}

  begin(): Row | undefined {
    if (!this.testIsRunning()) return undefined;
    const interrupted = this.ledger.current;
    const load = new Row(interrupted.id);
    this.#pending.set(load, interrupted);
    this.ledger.chargeTo(load);
    return load;
  }

  end(load: Row): void {
    const interrupted = this.#pending.get(load);
    if (!interrupted) return;
    this.#pending.delete(load);
    if (this.ledger.current.id === load.id) this.ledger.chargeTo(interrupted);
    load.id = IDLE_ROW;
    this.ledger.save(load);
  }

  /** A load that threw stays with its test, since it may be why the test failed. */
  saveUnfinished(row: Row): void {
    for (const load of this.#pending.keys()) {
      if (load.id !== row.id) continue;
      this.#pending.delete(load);
      this.ledger.save(load);
    }
  }
}
