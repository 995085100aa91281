// Where a runner offers no hook, its own objects are used. Each folder's internals.ts lists what is needed of them.
import type { Recorder } from "../record/runtime/recorder.ts";

/** Returns a check that warns if an object lacks one of the names, as it may under a newer version. */
export function privateNames<Owner extends object>(
  upstreamFile: string,
  names: (keyof Owner & string)[],
): (owner: Owner, recorder: Recorder) => void {
  return (owner, recorder) => {
    const missing = names.filter((name) => !(name in owner));
    if (missing.length > 0)
      recorder.note("unrecorded-tests", `this version of ${upstreamFile} has no ${missing.join(" or ")}`);
  };
}
