// The way from `print` to a running watch: a socket in a folder that only its user can enter.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdirSync, rmSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { dirname, resolve } from "node:path";
import { createInterface } from "node:readline";
import { FaultlensError } from "../api/error.ts";
import { cacheHome } from "../record/launch/cache.ts";
import type { Printed, Question } from "./question.ts";

type Reply = { printed: Printed } | { error: Pick<FaultlensError, "message" | "code" | "usage"> };

/** A longer path would be cut short, and so might lie outside the private folder. */
const LONGEST_PATH = 103;

/** Nothing on Windows, whose pipes lie in no folder. */
function pathFor(runFile: string): string | undefined {
  const name = createHash("sha1")
    .update(`${process.cwd()}\n${resolve(runFile)}`)
    .digest("hex");
  const path = resolve(cacheHome(), "watches", name.slice(0, 16));
  return process.platform !== "win32" && Buffer.byteLength(path) <= LONGEST_PATH ? path : undefined;
}

async function firstLine(socket: Socket): Promise<string | undefined> {
  socket.on("error", () => undefined);
  for await (const line of createInterface({ input: socket })) return line;
  return undefined;
}

/** Returns a function that stops it. If there can be no socket, `print` starts a runner of its own. */
export function takeQuestions(
  runFile: string,
  print: (question: Question, signal: AbortSignal) => Promise<Printed>,
): () => void {
  const server = createServer((socket) => {
    const gone = new AbortController();
    socket.on("close", () => gone.abort());
    void firstLine(socket)
      .then(async (line) => ({ printed: await print(JSON.parse(line ?? "") as Question, gone.signal) }))
      .catch(({ message, code, usage }: FaultlensError) => ({ error: { message, code, usage } }))
      .then((reply: Reply) => socket.end(`${JSON.stringify(reply)}\n`));
    socket.unref();
  });
  const path = pathFor(runFile);
  try {
    if (!path) return () => undefined;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    chmodSync(dirname(path), 0o700);
    // A watch that was killed has left its socket.
    rmSync(path, { force: true });
    server.on("error", () => undefined).listen(path);
  } catch {
    // There is no cache to write to.
  }
  return () => void server.close();
}

/** Nothing if no watch runs. */
export async function askWatch(
  runFile: string,
  question: Question,
  signal: AbortSignal,
): Promise<Printed | undefined> {
  const path = pathFor(runFile);
  const socket = path ? connect({ path, signal }) : undefined;
  if (!socket || !(await once(socket, "connect").catch(() => undefined))) return undefined;
  socket.write(`${JSON.stringify(question)}\n`);
  const line = await firstLine(socket)
    .catch(() => undefined)
    .finally(() => socket.destroy());
  // The tests may have run already, so they are not run again.
  if (!line) throw new FaultlensError("Interrupted.", { code: "interrupted" });
  const reply = JSON.parse(line) as Reply;
  if ("error" in reply) throw new FaultlensError(reply.error.message, reply.error);
  return reply.printed;
}
