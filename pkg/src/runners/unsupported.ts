// Tells the commands whose tests can't be recorded, since they run outside Node.js or under a runner with no adapter.
import { commandLines } from "../record/launch/project.ts";

/** The words that run each one's tests. */
const UNSUPPORTED: Record<string, string> = {
  "Playwright Test": "playwright test",
  Bun: "bun test",
  Deno: "deno test",
  Karma: "karma start",
  Cypress: "cypress run",
  "Web Test Runner": "(web-test-runner|wtr)",
};

/** A sentence, if the command runs such tests. */
export function unsupportedTests(command: string[], root: string): string | undefined {
  const lines = commandLines(command, root);
  const names = Object.entries(UNSUPPORTED)
    .filter(([, words]) => new RegExp(String.raw`(?<![\w:.-])${words}(?![\w:.-])`).test(lines))
    .map(([name]) => name);
  return names.length > 0 ? `faultlens can't record the tests of ${names.join(" or ")}.` : undefined;
}
