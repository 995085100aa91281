/** Serves the page to this machine alone, and tells it how each round goes. */
import { once } from "node:events";
import { type IncomingMessage, type ServerResponse, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { WatchEvent } from "../../watch-event.ts";

export interface PageServer {
  url: string;
  /** Has every open page show this gzipped run file. */
  show(runFile: Uint8Array): void;
  /** Has them say how things stand, until the next run is shown. */
  tell(event: Exclude<WatchEvent, { state: "done" }>): void;
  close(): void;
}

const LOOPBACK = "127.0.0.1";
const PRIVATE = {
  "Cache-Control": "no-store",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "X-Frame-Options": "DENY",
};

/** A run holds source text. Another site's page can reach loopback too, but only under its own name or origin. */
function isFromOwnPage({ headers: { host, origin }, socket }: IncomingMessage): boolean {
  const isOwnHost = [LOOPBACK, "localhost"].some((name) => host === `${name}:${socket.localPort}`);
  return isOwnHost && (origin === undefined || origin === `http://${host}`);
}

/** `name` is what the page calls the run. */
export async function servePage(page: string, name: string): Promise<PageServer> {
  const runUrl = `${encodeURIComponent(name)}.json.gz`;
  const followers = new Set<ServerResponse>();
  let runFile: Uint8Array | undefined;
  let round = 0;
  let since: WatchEvent | undefined;
  const latestRun = (): WatchEvent => ({ state: "done", url: `${runUrl}?round=${round}` });
  const send = (event: WatchEvent, to: Iterable<ServerResponse> = followers): void => {
    for (const follower of to) follower.write(`data: ${JSON.stringify(event)}\n\n`);
  };

  const server = createServer((request, response) => {
    const start = (status: number, type: string): ServerResponse =>
      response.writeHead(status, { ...PRIVATE, "Content-Type": type });
    const [path] = (request.url ?? "").split("?");
    if (!isFromOwnPage(request)) start(403, "text/plain").end("Open the address that faultlens printed.\n");
    else if (path === "/") start(200, "text/html; charset=utf-8").end(page);
    else if (path === `/${runUrl}` && runFile) start(200, "application/gzip").end(runFile);
    else if (path === "/events") {
      start(200, "text/event-stream").flushHeaders();
      followers.add(response.on("close", () => followers.delete(response)));
      if (runFile) send(latestRun(), [response]);
      if (since) send(since, [response]);
    } else start(404, "text/plain").end("Not found.\n");
  });
  await once(server.listen(0, LOOPBACK), "listening");

  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/#follow=events`,
    show(bytes) {
      [runFile, since] = [bytes, undefined];
      round++;
      send(latestRun());
    },
    tell: (event) => send((since = event)),
    close: () => server.close().closeAllConnections(),
  };
}
