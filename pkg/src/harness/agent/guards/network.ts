// Guards connections. HTTP, TLS, `fetch` and database drivers all go through these sockets. Since the guard is there
// from the start of the process, no connection to the outside is ever open.
import dgram from "node:dgram";
import net from "node:net";
import { resolve } from "node:path";
import { intercept } from "../../../record/runtime/intercept.ts";
import type { Note } from "../../protocol.ts";
import { isWithin } from "../paths.ts";
import { callers } from "./callers.ts";
import type { Guard } from "./guard.ts";
import type { Writes } from "./writes.ts";

type Server = Extract<Note, { type: "server" }>;

interface Address {
  host?: string | null;
  port?: number | string;
  path?: string | null;
  lookup?: unknown;
}

const LOCAL_NAME = /^(localhost|127\.0\.0\.1|::1|0\.0\.0\.0|::)$/;

/** `connect` and `listen` take options, a port and a host, or a path, and `net.connect` hands on all that in an array. */
function addressOf(values: unknown[]): Address {
  const [first, second] = values.flat();
  if (typeof first === "object" && first) return first;
  if (typeof first === "string" && !(Number(first) >= 0)) return { path: first };
  return { port: Number(first), host: typeof second === "string" ? second : null };
}

/** Another program may have the same port at another address of this machine. */
function reaches(host: string, { address }: Server): boolean {
  const ip = host
    .replace(/^::ffff:/, "")
    .replace(/^0\.0\.0\.0$/, "127.0.0.1")
    .replace(/^::$/, "::1");
  if (ip === "localhost") return LOCAL_NAME.test(address);
  const isLoopback = net.isIPv4(ip) && ip.startsWith("127.");
  return (
    ip === address ||
    (address === "0.0.0.0" && isLoopback) ||
    (address === "::" && (isLoopback || ip === "::1"))
  );
}

/** The servers of all the processes that one runner has started, which are all guarded. */
class OwnServers {
  /** A test may connect before the server's `listening` event. */
  readonly #starting = new Set<() => void>();

  constructor(private readonly guard: Guard) {}

  watch(protocol: Server["protocol"], server: net.Server | dgram.Socket, port: unknown): void {
    const { notes } = this.guard.session;
    if (Number(port) > 0) notes.add({ type: "fixed-port" });
    const note = (): void => {
      const bound = server.address();
      if (!bound || !this.#starting.delete(note) || typeof bound === "string") return;
      const open: Server = {
        type: "server",
        protocol,
        address: bound.address,
        port: bound.port,
        isOpen: true,
      };
      notes.add(open);
      // The port is free at once, whereas the `close` event waits for the connections.
      intercept(
        server as net.Server,
        "close",
        (proceed) => (notes.add({ ...open, isOpen: false }), proceed()),
      );
    };
    this.#starting.add(note);
    server.prependOnceListener("listening", note);
  }

  /** Gives the own server at an address, or nothing if the user has allowed that address. Otherwise it throws. */
  check(protocol: Server["protocol"], { host, port }: Address): Server | undefined {
    const [name, number] = [host || "localhost", Number(port)];
    if (protocol === "tcp") for (const note of this.#starting) attempt(note);
    const isThere = (note: Note): note is Server =>
      note.type === "server" && note.protocol === protocol && note.port === number && reaches(name, note);
    const own = this.guard.session.notes.all().findLast(isThere);
    if (own?.isOpen) return own;
    const isNamed = (allowed: string): boolean => {
      const [, itsHost = "", itsPort] = /^\[?(.*?)\]?:(\d+)$/.exec(allowed) ?? [];
      return (
        Number(itsPort) === number &&
        (itsHost === name || (LOCAL_NAME.test(itsHost) && LOCAL_NAME.test(name)))
      );
    };
    if (!this.guard.allows(isNamed))
      this.guard.refuse("connect", `${net.isIPv6(name) ? `[${name}]` : name}:${number}`);
    return undefined;
  }
}

function attempt(work: () => void): void {
  try {
    work();
  } catch {
    // A UDP socket that is not yet bound has no address.
  }
}

export function guardNetwork(guard: Guard, writes: Writes): void {
  const servers = new OwnServers(guard);
  const { root, folder, socket } = guard.session.settings;

  intercept(net.Server.prototype, "listen", (proceed, values, server) => {
    const { path, port } = addressOf(values);
    if (path && !path.startsWith("\0")) writes.check("write", path, false);
    servers.watch("tcp", server, port);
    return proceed();
  });
  intercept(net.Socket.prototype, "connect", (proceed, values) => {
    const address = addressOf(values);
    if (address.path) {
      const path = resolve(address.path);
      const isFree =
        address.path === socket ||
        isWithin(folder, path) ||
        guard.allows((allowed) => isWithin(allowed, path));
      // tsx tells its own command of each file that it loads.
      return isFree || callers(root, true).isLoader ? proceed() : guard.refuse("connect", address.path);
    }
    const own = servers.check("tcp", address);
    if (!own || net.isIP(address.host ?? "")) return proceed();
    // The name must lead to that very server, whatever else the system or the test resolves it to.
    const ip = own.address === "::1" ? "::1" : "127.0.0.1";
    const found = { address: ip, family: net.isIP(ip) };
    const lookup = (_: string, { all }: { all?: boolean }, done: (...values: unknown[]) => void): void =>
      process.nextTick(done, null, ...(all ? [[found]] : [found.address, found.family]));
    return proceed({ ...address, lookup }, ...values.flat().filter((value) => typeof value === "function"));
  });

  const datagrams = dgram.Socket.prototype;
  intercept(
    datagrams,
    "bind",
    (proceed, values, server) => (servers.watch("udp", server, addressOf(values).port), proceed()),
  );
  intercept(datagrams, "connect", (proceed, values) => (servers.check("udp", addressOf(values)), proceed()));
  intercept(datagrams, "send", (proceed, [, ...rest]: unknown[]) => {
    // An offset and a length may come before the port. With only those, the socket is connected already.
    const numbers = rest.filter(
      (value) => typeof value !== "function" && value !== "" && Number(value ?? NaN) >= 0,
    );
    const host = rest.find((value) => typeof value === "string" && !numbers.includes(value)) as
      string | undefined;
    if (numbers.length % 2 === 1 || host) servers.check("udp", { port: Number(numbers.at(-1)), host });
    return proceed();
  });
}
