// Tells whether a failing runner may have kept the rest of a script from running.

/** Programs and flags that run several scripts, and stop at the first that fails. */
const RUNS_SEVERAL =
  /(^|\s)(run-[sp]|npm-run-all2?|concurrently|turbo|lerna|nx|wireit|gulp|grunt|-r(?=\s+(run|test))|--recursive(?=\s+(run|test))|--filter|--workspaces|-ws|workspaces)(\s|=|$)/;

/** Whether a process, by its command line, is the last step of a script. In doubt it is not. */
export function endsScript(script: string, commandLine: string[]): boolean {
  const [last = ""] = script.split("&&").slice(-1);
  // A shell has replaced the patterns, and has taken away the variables and all from a pipe on.
  const words = (last.split(/[|>]/)[0]?.match(/[^\s"']+/g) ?? []).filter(
    (word) => !/[*?{$]|^\w+=|^\d$/.test(word),
  );
  const line = commandLine.join(" ");
  return !RUNS_SEVERAL.test(script) && words.every((word) => line.includes(word.replace(/^\.\//, "")));
}
