// Guards the starting of programs and the sending of signals.
import childProcess, { ChildProcess } from "node:child_process";
import { resolve } from "node:path";
import { intercept } from "../../../record/runtime/intercept.ts";
import type { Session } from "../session.ts";
import { permit } from "./permit.ts";

interface Spawning {
  pid?: number;
  spawn(options: { file: string; args?: string[]; cwd?: string; detached?: boolean }): unknown;
}

export function guardProcesses(session: Session): void {
  const children = new Set<number | undefined>([process.pid]);

  const permitCommand = (words: unknown[], cwd: unknown): void => {
    // Temporary folders have a new name each time.
    const [head = "", ...rest] = `${words.join(" ")} in ${resolve(String(cwd ?? "."))}`.split(
      session.paths.temp,
    );
    const place = [head, ...rest.map((part) => part.replace(/^[\\/][^\\/\s"']+/, ""))].join("<temporary>");
    permit(session, { kind: "spawn", place });
  };

  // Every asynchronous way to start a program ends here.
  intercept(ChildProcess.prototype as unknown as Spawning, "spawn", (proceed, [options], child) => {
    permitCommand([options.file, ...(options.args ?? []).slice(1)], options.cwd);
    const result = proceed();
    children.add(child.pid);
    // A detached process has left the group that is killed at the end.
    if (options.detached && child.pid) session.traces.add({ type: "process", pid: child.pid });
    return result;
  });

  for (const name of ["spawnSync", "execSync", "execFileSync"] as const) {
    intercept(childProcess, name, (proceed, [program, ...rest]: unknown[]) => {
      const options = rest.find((value) => value && !Array.isArray(value)) as { cwd?: unknown } | undefined;
      permitCommand([program, ...(rest.find(Array.isArray) ?? [])], options?.cwd);
      return proceed();
    });
  }

  intercept(process, "kill", (proceed, [pid, signal]) => {
    if (signal !== 0 && !children.has(Math.abs(pid))) permit(session, { kind: "signal", place: String(pid) });
    return proceed();
  });
}
