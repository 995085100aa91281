// Guards native code, whose effects no other guard would see: add-ons, esbuild's service and parts of Node.js itself.
import Module from "node:module";
import { basename } from "node:path";
import v8 from "node:v8";
import { intercept } from "../../../record/runtime/intercept.ts";
import { whenLoaded } from "../../../runners/when-loaded.ts";
import { pathNamed } from "../paths.ts";
import { callers, packageOf } from "./callers.ts";
import type { Guard } from "./guard.ts";
import type { Writes } from "./writes.ts";

type AnyFunctions = Record<string, (...values: unknown[]) => unknown>;

/** SQL that opens another file than the connection's own. */
const OPENS_FILE = /\b(attach\s|vacuum\b[^;]*\binto\b)/i;

/** Calls `check` before each call of a function among the exports, however deep it lies. */
function withCallsChecked<Value>(
  value: Value,
  check: () => void,
  known = new WeakMap<object, unknown>(),
): Value {
  if (typeof value !== "function" && Object.prototype.toString.call(value) !== "[object Object]")
    return value;
  const target = value as object;
  const checked = new Proxy(target, {
    apply: (call, self, values) => (check(), Reflect.apply(call as () => void, self, values)),
    construct: (type, values, newTarget) => (
      check(),
      Reflect.construct(type as new () => object, values, newTarget)
    ),
    get(owner, name) {
      const member: unknown = Reflect.get(owner, name);
      const { configurable, writable = true } = Object.getOwnPropertyDescriptor(owner, name) ?? {
        configurable: true,
      };
      // A proxy has to give a frozen property as it is.
      const isOwn = Object.hasOwn(owner, name) && name !== "prototype" && (configurable || writable);
      return isOwn ? withCallsChecked(member, check, known) : member;
    },
  });
  if (!known.has(target)) known.set(target, checked);
  return known.get(target) as Value;
}

function guardSqlite(sqlite: AnyFunctions, guard: Guard, writes: Writes): void {
  if (guard.allows((allowed) => allowed === "node:sqlite")) return;
  const checkFile = (location: unknown): void => {
    const path = pathNamed(location)?.replace(/^file:(\/\/)?|\?.*/g, "");
    if (path && path !== ":memory:") writes.check("write", path, false);
  };
  for (const name of ["DatabaseSync", "Database"].filter((name) => sqlite[name])) {
    const type = sqlite[name] as unknown as { new (): object; prototype: AnyFunctions };
    for (const method of ["exec", "prepare", "loadExtension"]) {
      intercept(type.prototype, method, (proceed, [text]) =>
        method === "loadExtension" || OPENS_FILE.test(String(text))
          ? guard.refuse("call", "node:sqlite")
          : proceed(),
      );
    }
    const construct: ProxyHandler<typeof type>["construct"] = (target, values, newTarget) => (
      checkFile(values[0]),
      Reflect.construct(target, values, newTarget) as object
    );
    Reflect.set(sqlite, name, new Proxy(type, { construct }));
  }
  if (sqlite.backup) intercept(sqlite, "backup", (proceed, [, path]) => (checkFile(path), proceed()));
}

export function guardNativeCode(guard: Guard, writes: Writes): void {
  const { session } = guard;
  const checkFor = (name: string) => (): void => {
    if (
      !guard.allows((allowed) => allowed === name) &&
      !callers(session.settings.root, session.isTesting).isTool
    )
      guard.refuse("call", name);
  };

  // Many applications load an add-on that the failing test never calls.
  intercept(process, "dlopen", (proceed, [loaded, file]) => {
    proceed();
    const module = loaded as { exports: unknown };
    module.exports = withCallsChecked(module.exports, checkFor(packageOf(file) ?? basename(file)));
  });
  // A loader may have started the service already, which writes whatever a build asks for.
  whenLoaded<object>(/\/esbuild\/lib\/main\.js$/, (exports, module) => {
    const builders = ["build", "buildSync", "context"].filter((name) => name in exports);
    const checked = builders.map((name) => [
      name,
      withCallsChecked(Reflect.get(exports, name), checkFor("esbuild")),
    ]);
    module.exports = Object.defineProperty({ ...exports, ...Object.fromEntries(checked) }, "__esModule", {
      value: true,
    });
  });

  // Loading these prints a warning that they are experimental, which a test might notice.
  const { emitWarning } = process;
  process.emitWarning = () => undefined;
  const builtIn = (name: string): AnyFunctions | undefined =>
    Module.isBuiltin(name) ? (process.getBuiltinModule?.(name) as AnyFunctions | undefined) : undefined;
  const [sqlite, wasi] = [builtIn("node:sqlite"), builtIn("node:wasi")];
  process.emitWarning = emitWarning;
  if (sqlite) guardSqlite(sqlite, guard, writes);
  if (wasi) Reflect.set(wasi, "WASI", withCallsChecked(wasi.WASI, checkFor("node:wasi")));
  intercept(
    v8,
    "writeHeapSnapshot",
    (proceed, [path]) => (writes.check("write", path ?? ".", false), proceed()),
  );
  intercept(process.report, "writeReport", () => guard.refuse("call", "process.report"));
}
