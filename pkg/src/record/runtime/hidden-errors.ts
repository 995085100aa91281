// The errors of one row that the runner may never show: those that the code caught, and those that nothing did.

const MOST_KEPT = 8;

export interface Sighting {
  error: object;
  message: string;
  unhandled: boolean;
}

/** Reads no getter, since that would run the user's code. */
function ownMessage(value: unknown): string | undefined {
  try {
    const isError = typeof value === "object" && value !== null && "stack" in value;
    const message: unknown = isError && Object.getOwnPropertyDescriptor(value, "message")?.value;
    return typeof message === "string" ? message : undefined;
  } catch {
    return undefined;
  }
}

export class HiddenErrors {
  /** Oldest first, and one for each message. */
  readonly all: Sighting[] = [];

  /** Whatever is not an error is ignored. */
  note(value: unknown, unhandled: boolean): void {
    const message = this.all.length < MOST_KEPT || unhandled ? ownMessage(value) : undefined;
    if (message === undefined) return;
    const known = this.all.find((it) => it.message === message);
    if (known) known.unhandled ||= unhandled;
    else if (this.all.length < 2 * MOST_KEPT) this.all.push({ error: value as object, message, unhandled });
  }
}
