// GitHub Actions shows only a step's first 10 annotations of each level, and runners print one for each failing test.
import type { ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";

const ANNOTATION = /^\s*::(error|warning|notice)[ :]/;

export const isGitHubActions = (): boolean => process.env.GITHUB_ACTIONS === "true";

/** Passes a command's piped output on to stderr, but prints its annotations last, after those of the answer. */
export function deferAnnotations({ stdout, stderr }: ChildProcess): void {
  for (const input of [stdout, stderr] as Socket[]) {
    const deferred: string[] = [];
    createInterface({ input, crlfDelay: Infinity }).on("line", (line) => {
      if (ANNOTATION.test(line)) deferred.push(`${line}\n`);
      else process.stderr.write(`${line}\n`);
    });
    // A server that the tests left running keeps the pipe open, and must not keep faultlens alive.
    input.unref();
    process.once("exit", () => process.stderr.write(deferred.join("")));
  }
}
