// What passes between a page that runs tests and the server that it came from.
import type { CoverageChunk, JournalEvent } from "../protocol.ts";

/** Gives the page its recorder, and takes its reports. Request mockers such as MSW let such a path through. */
export const RECORDER_URL = "/node_modules/.faultlens/page.js";

export type Entry = JournalEvent | { type: "chunk"; row: number; chunk: CoverageChunk };

/** Requests may overtake each other, so each page numbers its own. */
export interface Report {
  page: string;
  number: number;
  entries: Entry[];
}

/** The place in a frame of a stack trace: the URL's path, its query, the line and the column. */
export const FRAME_URL = /https?:\/\/[^/\s]+(\/[^\s?]*?)(\?\S*?)?:(\d+):(\d+)/g;

/** Vitest adds this to the URLs of test files and set-up files. */
export const isTestQuery = (query = ""): boolean => /[?&]browserv=/.test(query);
