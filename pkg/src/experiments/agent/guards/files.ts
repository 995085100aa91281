// Guards writes and deletes, and sees to it that the project's files end up as they were.
import fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { withRealFs } from "../../../record/node/real-fs.ts";
import { intercept } from "../../../record/runtime/intercept.ts";
import type { Effect } from "../../protocol.ts";
import { absolutePath, isWithin } from "../paths.ts";
import type { Session } from "../session.ts";
import { permit } from "./permit.ts";

type Kind = Extract<Effect["kind"], "write" | "folder" | "delete">;

/** For each function of `fs`, what it does to the paths among its first arguments. */
const EFFECTS: [names: string, kinds: (Kind | undefined)[]][] = [
  ["open writeFile appendFile truncate chmod lchmod chown lchown utimes lutimes", ["write"]],
  ["copyFile cp symlink", [undefined, "write"]],
  // A hard link is a way to write to the file that it links to.
  ["link", ["write", "write"]],
  ["rename", ["delete", "write"]],
  ["rm rmdir unlink", ["delete"]],
  ["mkdir mkdtemp mkdtempDisposable", ["folder"]],
];
const HARMLESS = /^\/dev\/(null|tty|std(out|err))$|^\\\\\.\\nul$/i;
const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC } = fs.constants;

const opensToWrite = (flags: unknown): boolean =>
  typeof flags === "number"
    ? (flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) !== 0
    : typeof flags === "string" && /[wa+]/.test(flags);

/** Where a path leads, and the outermost part of it that does not exist yet. */
function follow(path: string): { place: string; missing?: string } {
  if (fs.existsSync(path)) return { place: fs.realpathSync(path) };
  const link = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() && fs.readlinkSync(path);
  if (link) return follow(resolve(dirname(path), link));
  if (dirname(path) === path) return { place: path };
  const parent = follow(dirname(path));
  const place = join(parent.place, basename(path));
  return { place, missing: parent.missing ?? place };
}

class FileGuard {
  constructor(private readonly session: Session) {}

  /** Throws if the effect is refused. Returns another path if the effect is to go there instead. */
  check(kind: Kind, path: string): string | undefined {
    const { session } = this;
    const { root, scratch } = session.settings;
    if (HARMLESS.test(path)) return undefined;
    // Deleting a link leaves its target alone.
    const own = join(follow(dirname(path)).place, basename(path));
    const { place, missing } =
      kind === "delete" && fs.lstatSync(own, { throwIfNoEntry: false })
        ? { place: own, missing: undefined }
        : follow(path);
    if (isWithin(scratch, place) || (kind === "folder" && !missing)) return undefined;

    const traces = session.traces.all().filter((trace) => "path" in trace && isWithin(trace.path, place));
    if (traces.some(({ type }) => type === "created")) return undefined;
    if (!session.caches.some((cache) => isWithin(cache, place))) permit(session, { kind, place });
    if (missing && kind !== "delete") session.traces.add({ type: "created", path: missing });
    if (missing || !isWithin(root, place)) return undefined;
    // Outside tests it is the runner that writes, such as a report. Snapshots are never rewritten either.
    if (!session.isTesting || /\.snap(shot)?$/.test(place)) return this.#decoy(place);
    if (traces.length === 0) this.#backUp(place);
    return undefined;
  }

  /** The name of a new temporary folder is known only afterwards. */
  checkTemporary(prefix: string): void {
    const place = join(follow(dirname(prefix)).place, basename(prefix));
    const isFree = [
      this.session.settings.scratch,
      ...this.session.traces.all().flatMap((t) => (t.type === "created" ? t.path : [])),
    ];
    if (!isFree.some((folder) => isWithin(folder, place))) permit(this.session, { kind: "folder", place });
  }

  noteTemporary(folder: unknown): void {
    const path = absolutePath((folder as { path?: string } | undefined)?.path ?? folder);
    if (path) this.session.traces.add({ type: "created", path: follow(path).place });
  }

  #sparePath(): string {
    return join(fs.mkdtempSync(join(this.session.paths.backups, "spare-")), "content");
  }

  /** A copy, since a file that is opened to write may be read too. */
  #decoy(place: string): string {
    const decoy = this.#sparePath();
    if (fs.lstatSync(place).isDirectory()) fs.mkdirSync(decoy);
    else fs.copyFileSync(place, decoy);
    return decoy;
  }

  #backUp(path: string): void {
    const backup = this.#sparePath();
    fs.cpSync(path, backup, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
    this.session.traces.add({ type: "altered", path, backup });
  }
}

type AnyFunctions = Record<string, (...values: unknown[]) => unknown>;

export function guardFiles(session: Session): void {
  const guard = new FileGuard(session);
  let isChecking = false;
  /** The guard's own work with files is not checked. */
  const unchecked = <T>(work: () => T): T | undefined => {
    if (isChecking) return undefined;
    isChecking = true;
    try {
      return withRealFs(work);
    } finally {
      isChecking = false;
    }
  };

  const guardTemporary = (owner: AnyFunctions, name: string): void =>
    intercept(owner, name, (proceed, values) => {
      const note = <T>(folder: T): T => (unchecked(() => guard.noteTemporary(folder)), folder);
      const prefix = absolutePath(typeof values[0] === "string" ? `${values[0]}X` : values[0]);
      if (prefix) unchecked(() => guard.checkTemporary(prefix));
      const done = values.at(-1);
      if (typeof done === "function")
        return proceed(...values.slice(0, -1), (error: unknown, folder: unknown) =>
          done(error, note(folder)),
        );
      const result = proceed();
      return result instanceof Promise ? result.then(note) : note(result);
    });

  const guardCall = (owner: AnyFunctions, name: string, kinds: (Kind | undefined)[]): void =>
    intercept(owner, name, (proceed, values) => {
      if (name.startsWith("open") && !opensToWrite(values[1])) return proceed();
      const checked = values.map((value, index) => {
        const kind = kinds[index];
        const path = kind && absolutePath(value);
        return (path && unchecked(() => guard.check(kind, path))) || value;
      });
      return proceed(...checked);
    });

  for (const [names, kinds] of EFFECTS) {
    for (const base of names.split(" ")) {
      const forms = [
        [fs, base],
        [fs, `${base}Sync`],
        [fs.promises, base],
      ] as unknown as [AnyFunctions, string][];
      for (const [owner, name] of forms.filter(([owner, name]) => owner[name])) {
        if (base.startsWith("mkdtemp")) guardTemporary(owner, name);
        else guardCall(owner, name, kinds);
      }
    }
  }
}
