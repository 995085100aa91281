// Takes secrets out of what a journal is about to write.
import { stripVTControlCharacters } from "node:util";
import { addEnvironment, mask } from "../../secrets/index.ts";
import type { Failure, JournalEvent } from "../protocol.ts";

const FRAME = /(\n\s+at .*:\d+:\d+\)?)/;

/** Colours may split a secret. Frames stay whole, since a password may be the name of the project's folder. */
const maskedError = (text: string): string =>
  stripVTControlCharacters(text)
    .split(FRAME)
    .map((piece, index) => (index % 2 === 0 ? mask(piece) : piece))
    .join("");

function maskedFailure<Kind extends Failure>(failure: Kind): Kind {
  addEnvironment();
  const fields = Object.entries(failure) as [string, unknown][];
  return {
    ...failure,
    ...Object.fromEntries(
      fields.map(([key, text]) => [key, typeof text === "string" ? maskedError(text) : text]),
    ),
  };
}

export function maskedEvent(event: JournalEvent): JournalEvent {
  switch (event.type) {
    case "open":
      return { ...event, name: mask(event.name) };
    case "keys":
      // A table that is looked up by a secret counts as read whole.
      return {
        ...event,
        keys: event.keys.map(([slot, key]) => [slot, key && mask(key) !== key ? null : key]),
      };
    case "leak":
      return { ...event, test: mask(event.test) };
    case "problem":
      return { ...event, subject: mask(event.subject) };
    case "result": {
      const error = event.result.error && maskedFailure(event.result.error);
      const hidden = event.result.hidden?.map(maskedFailure);
      return { ...event, result: { ...event.result, name: mask(event.result.name), error, hidden } };
    }
    default:
      return event;
  }
}
