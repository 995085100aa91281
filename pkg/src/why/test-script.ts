import { join } from "node:path";
import { detect } from "package-manager-detector/detect";
import { FaultlensError } from "../api/error.ts";
import { projectRoot } from "../record/launch/project.ts";
import { textOnDisk } from "./on-disk.ts";

const advice = "Give the command that runs the tests, as in: faultlens why -- npx mocha";

function hasTestScript(root: string): boolean {
  try {
    const manifest = JSON.parse(textOnDisk(root, "package.json") ?? "{}") as { scripts?: { test?: string } };
    return Boolean(manifest.scripts?.test);
  } catch (cause) {
    const message = `${join(root, "package.json")} is not valid JSON: ${(cause as Error).message}.`;
    throw new FaultlensError(message, { code: "unreadable", cause });
  }
}

/** The command that runs the project's own test script, with the project's own package manager. */
export async function testScript(): Promise<string[]> {
  const root = projectRoot(["npm"]);
  if (!hasTestScript(root)) {
    const message = `There is no package.json with a test script in ${root}. ${advice}`;
    throw new FaultlensError(message, { code: "no-test-script", usage: true });
  }
  const { name = "npm" } = (await detect({ cwd: root })) ?? {};
  // `bun test` and `deno test` are runners of their own, which never look at the script.
  return [name === "pnpm" || name === "yarn" ? name : "npm", "test"];
}
