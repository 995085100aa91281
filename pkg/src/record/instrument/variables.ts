// The variables that probes use: the file's `FileProbes`, its initialiser and the current frame.
import { PROBE_END, PROBE_START } from "../probe-marks.ts";

/** The null character stands for the file's own prefix. No probe contains it otherwise. */
export const PROBES = "\0";
export const INITIALISE = `${PROBES}i`;
export const FRAME = `${PROBES}f`;

/** Classic scripts share their top-level variables, so each script's are named after its key. */
export function markedProbe(text: string, key: string): string {
  const prefix = `$fl${parseInt(key.slice(0, 6), 16).toString(36)}`;
  return PROBE_START + text.replaceAll(PROBES, prefix) + PROBE_END;
}
