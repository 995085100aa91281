// Tells the commands whose tests can't be recorded, since they run outside Node.js or under a runner with no adapter.
import { manifestIn } from "../record/launch/project.ts";

/** The words that run each one's tests. */
const UNSUPPORTED: Record<string, string> = {
  "Playwright Test": "playwright test",
  Bun: "bun test",
  Deno: "deno test",
  Karma: "karma start",
  Cypress: "cypress run",
  "Web Test Runner": "(web-test-runner|wtr)",
};

/** A command, and the scripts of package.json that it leads to. */
function commandLines(command: string[], root: string): Set<string> {
  const { scripts = {} } = manifestIn(root);
  const lines = new Set([command.join(" ")]);
  for (const line of lines)
    for (const [, name = ""] of line.matchAll(
      /\b(?:(?:npm|pnpm|yarn)(?: run)?|bun run|--run)(?: -\S+)* ([\w:.-]+)/g,
    ))
      if (Object.hasOwn(scripts, name)) lines.add(String(scripts[name]));
  return lines;
}

/** A sentence, if the command runs such tests. */
export function unsupportedTests(command: string[], root: string): string | undefined {
  const lines = [...commandLines(command, root)].join("\n");
  const names = Object.entries(UNSUPPORTED)
    .filter(([, words]) => new RegExp(String.raw`(?<![\w:.-])${words}(?![\w:.-])`).test(lines))
    .map(([name]) => name);
  return names.length > 0 ? `faultlens can't record the tests of ${names.join(" or ")}.` : undefined;
}
