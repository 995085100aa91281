/** Signs that a run left out tests, which a round would then never run. */
import { textOnDisk } from "../on-disk.ts";

const RUNNER_SETTINGS = /^(package\.json|\.mocharc\.\w+|(jest|vitest|vite|ava)\.config\.\w+)$/;
const BAILS = /\b(bail|fail-?fast)\b/i;
const RUNS_TESTS = /test|mocha|jest|jasmine|qunit|\bava\b|\btape\b/;
const FOCUSES = /\.only\b|\bf(it|describe)\(/;

function scriptsIn(root: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(textOnDisk(root, "package.json") ?? "{}") as { scripts?: object }).scripts };
  } catch {
    return {};
  }
}

/** Whether a failure may keep later tests from running: by an option of the runner, or in a chain of commands. */
export function mayStopEarly(root: string, command: string[], paths: string[]): boolean {
  const scripts = scriptsIn(root);
  const lines = [command.join(" "), ...command.map((word) => String(scripts[word] ?? ""))];
  const isChain = (line: string): boolean => line.split("&&").filter((it) => RUNS_TESTS.test(it)).length > 1;
  const settings = paths.filter((path) => RUNNER_SETTINGS.test(path)).map((path) => textOnDisk(root, path));
  return (
    lines.some((line) => isChain(line) || /\s-b\b/.test(line)) ||
    [...lines, ...settings].some((text) => BAILS.test(text ?? ""))
  );
}

/** Whether a test file has `.only`, which in some runners skips the tests of every other file. */
export const isFocused = (root: string, path: string): boolean => FOCUSES.test(textOnDisk(root, path) ?? "");
