// Guards connections. HTTP, TLS, `fetch` and database drivers all go through these sockets.
import dgram from "node:dgram";
import net from "node:net";
import { resolve } from "node:path";
import { intercept } from "../../../record/runtime/intercept.ts";
import { isWithin } from "../paths.ts";
import type { Session } from "../session.ts";
import { permit } from "./permit.ts";

const THIS_MACHINE = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|::1?|::ffff:127\.0\.0\.1)$/;

interface Address {
  host?: string | null;
  port?: number | string;
  path?: string | null;
}

/** `connect` takes options, a port and a host, or a path, and `net.connect` hands it all that in an array. */
function addressOf(values: unknown[]): Address {
  const [first, second] = values.flat();
  if (typeof first === "object" && first) return first;
  return Number(first) >= 0
    ? { port: Number(first), host: typeof second === "string" ? second : null }
    : { path: String(first) };
}

export function guardNetwork(session: Session): void {
  /** A test's own server has another port each time. */
  const servers = new Set<net.Server>();
  const isOwnPort = (port: unknown): boolean =>
    [...servers].some((server) => (server.address() as net.AddressInfo | null)?.port === Number(port));
  intercept(net.Server.prototype, "listen", (proceed, _, server) => {
    servers.add(server);
    return proceed();
  });

  intercept(net.Server.prototype, "close", (proceed, _, server) => (servers.delete(server), proceed()));

  const permitAddress = ({ host, port, path }: Address): void => {
    const isOwn = path
      ? isWithin(session.settings.scratch, resolve(path))
      : THIS_MACHINE.test(host || "localhost") && isOwnPort(port);
    if (!isOwn && path !== session.settings.socket)
      permit(session, { kind: "connect", place: path || `${host || "localhost"}:${port}` });
  };
  intercept(
    net.Socket.prototype,
    "connect",
    (proceed, values) => (permitAddress(addressOf(values)), proceed()),
  );
  intercept(
    dgram.Socket.prototype,
    "connect",
    (proceed, values) => (permitAddress(addressOf(values)), proceed()),
  );
  intercept(dgram.Socket.prototype, "send", (proceed, [, ...rest]: unknown[]) => {
    // An offset and a length may come before the port. With only those, the socket is connected already.
    const numbers = rest.filter((value) => typeof value !== "function" && Number(value) >= 0);
    const host = rest.find((value) => typeof value === "string" && !numbers.includes(value));
    if (numbers.length % 2 === 1 || host)
      permitAddress({ port: Number(numbers.at(-1)), host: host as string | undefined });
    return proceed();
  });
}
