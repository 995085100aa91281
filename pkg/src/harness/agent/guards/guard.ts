// The one rule of all guards: what would outlive the experiment is refused, unless `--allow` names it.
import type { EffectKind } from "../../../../generated/engine.js";
import { mask } from "../../../secrets/index.ts";
import { IS_DEBUGGING } from "../../protocol.ts";
import type { Session } from "../session.ts";

export class Guard {
  readonly #refused = new Set<string>();

  constructor(readonly session: Session) {}

  allows(matches: (allowed: string) => boolean): boolean {
    return this.session.settings.allowed.some(matches);
  }

  /** The note voids the experiment, even if the code catches the error. */
  refuse(kind: EffectKind, target: string): never {
    const { notes, switchboard } = this.session;
    // Code that tries again and again must not fill the notes. A live process starts each job unstopped.
    if (!switchboard.stopped || !this.#refused.has(target))
      notes.add({ type: "refused", effect: { kind, target: mask(target) } });
    this.#refused.add(target);
    if (IS_DEBUGGING) console.trace(`faultlens refused this: ${kind} ${target}`);
    return switchboard.stop(`would have an effect outside it (${kind} ${target})`);
  }
}
