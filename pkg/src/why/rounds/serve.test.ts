import assert from "node:assert/strict";
import { once } from "node:events";
import { type IncomingMessage, get } from "node:http";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import { servePage } from "./serve.ts";

const server = await servePage("<p>page</p>", "my shop");
after(() => server.close());

async function request(path: string, headers = {}): Promise<IncomingMessage> {
  const [response] = (await once(get(new URL(path, server.url), { headers }), "response")) as [
    IncomingMessage,
  ];
  return response;
}

test("a page that follows is told of each run, and can fetch it", async () => {
  assert.equal(await text(await request("/")), "<p>page</p>");
  const events = await request("events");
  for (const run of ["first", "second"]) {
    server.show(Buffer.from(run));
    const { url } = JSON.parse(String(await once(events, "data")).replace("data:", ""));
    assert.equal(await text(await request(url)), run);
  }
});

test("a page that comes late is told of the last run, and of what has happened since", async () => {
  server.show(Buffer.from("run"));
  server.tell({ state: "failed", reason: "A syntax error.\nLine 2." });
  let heard = "";
  for await (const piece of await request("events")) if ((heard += piece).includes("failed")) break;
  assert.deepEqual(heard.match(/(?<=^data: {"state":")\w+/gm), ["done", "failed"]);
});

test("it listens on loopback, and refuses other hosts' names and origins", async () => {
  const { hostname, port, origin } = new URL(server.url);
  assert.equal(hostname, "127.0.0.1");
  for (const [headers, status] of [
    [{ host: `localhost:${port}` }, 200],
    [{ origin }, 200],
    [{ host: `example.invalid:${port}` }, 403],
    [{ origin: "http://example.invalid" }, 403],
    [{ origin: "null" }, 403],
  ] as const) {
    assert.equal((await request("/", headers)).statusCode, status, JSON.stringify(headers));
  }
});
