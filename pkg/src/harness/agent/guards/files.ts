// Puts every function of `fs` that can alter a file under the guard.
import fs from "node:fs";
import os from "node:os";
import { intercept } from "../../../record/runtime/intercept.ts";
import { callers } from "./callers.ts";
import type { Guard } from "./guard.ts";
import type { Use, Writes } from "./writes.ts";

type AnyFunctions = Record<string, (...values: unknown[]) => unknown>;

/** For each function of `fs`, what it does to the paths among its first arguments. */
const USES: [names: string, uses: (Use | undefined)[]][] = [
  ["writeFile appendFile truncate chmod chown utimes createWriteStream", ["write"]],
  ["lchmod lchown lutimes rm rmdir unlink", ["delete"]],
  ["copyFile cp symlink", [undefined, "write"]],
  // A hard link is a way to write to the file that it links to.
  ["link", ["write", "write"]],
  ["rename", ["delete", "delete"]],
  ["mkdir", ["folder"]],
  ["mkdtemp mkdtempDisposable", ["temporary"]],
];
/** These write only if their flags say so. */
const OPENERS = "open readFile createReadStream";
/** These alter a file through a descriptor, even one that is open to read only. */
const THROUGH_DESCRIPTOR = ["chmod", "chown", "utimes"];

const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC } = fs.constants;

function opensToWrite(options: unknown, isFlag: boolean): boolean {
  const given = (options ?? {}) as { flag?: unknown; flags?: unknown };
  const flags = isFlag ? options : (given.flag ?? given.flags);
  if (typeof flags === "number") return (flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) !== 0;
  return typeof flags === "string" && /[wa+]/.test(flags);
}

/** The forms of a function that this release of Node.js has. */
function formsOf(names: string): [owner: AnyFunctions, name: string][] {
  const forms = names.split(" ").flatMap((name) => [
    [fs, name],
    [fs, `${name}Sync`],
    [fs.promises, name],
  ]);
  return (forms as unknown as [AnyFunctions, string][]).filter(([owner, name]) => owner[name]);
}

export function guardFiles({ session }: Guard, writes: Writes): void {
  for (const [names, uses] of USES) {
    for (const [owner, name] of formsOf(names)) {
      intercept(owner, name, (proceed, values) =>
        proceed(...values.map((value, index) => (uses[index] ? writes.check(uses[index], value) : value))),
      );
    }
  }
  for (const [owner, name] of formsOf(OPENERS)) {
    intercept(owner, name, (proceed, [path, ...rest]) =>
      opensToWrite(rest[0], name.startsWith("open"))
        ? proceed(writes.check("write", path), ...rest)
        : proceed(),
    );
  }

  for (const [owner, name] of formsOf(THROUGH_DESCRIPTOR.map((name) => `f${name}`).join(" ")))
    intercept(
      owner,
      name,
      (proceed, [descriptor]) => (writes.checkDescriptor(Number(descriptor)), proceed()),
    );
  const guardedHandles = new WeakSet<object>();
  intercept(fs.promises, "open", async (proceed) => {
    const handle = await proceed();
    const prototype = Object.getPrototypeOf(handle) as AnyFunctions;
    for (const name of guardedHandles.has(prototype) ? [] : THROUGH_DESCRIPTOR)
      intercept(prototype, name, (proceed, _, self) => (writes.checkDescriptor(Number(self.fd)), proceed()));
    guardedHandles.add(prototype);
    return handle;
  });

  // Without their caches, the tools would compile the whole project for every fresh process.
  const { root, realTemp } = session.settings;
  intercept(os, "tmpdir", (proceed) => (callers(root, true).isLoader ? realTemp : proceed()));
}
