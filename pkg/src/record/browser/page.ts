// The recorder within a page of Vitest's browser mode. The entry of a bundle.
import { before, observeRunner, places, subjectOf, willRun } from "../../runners/vitest/tasks.ts";
import { covered, recognisedSecrets } from "../../secrets/find.ts";
import type { VitestRealm, VitestRunner } from "../../runners/vitest/internals.ts";
import type { Host } from "../runtime/host.ts";
import { intercept, whenAssigned } from "../runtime/intercept.ts";
import type { Subject } from "../runtime/recorder.ts";
import { CHECKPOINT_MS, Runtime } from "../runtime/runtime.ts";
import { unhandledAfter } from "../../runners/unhandled.ts";
import { PageJournal } from "./page-journal.ts";
import { FRAME_URL, isTestQuery } from "./protocol.ts";

const clock = performance.now.bind(performance);
const journal = new PageJournal();
const host: Host = {
  journal,
  now: () => Math.round(clock() * 1000),
  inspect: (value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? String(value))),
  // The server masks the secrets that only it knows.
  mask: (text) => covered(text, recognisedSecrets(text, "data"), "data"),
  // The server has the source maps.
  correctStack: (stack) => stack,
  // A browser does not say what caused a callback.
  followCallbacks: () => ({ enable: () => undefined, disable: () => undefined }),
};
const runtime = new Runtime(host);
const { recorder } = runtime;

/** The line of the served test file that is defining a test right now. */
function definingLine(): number | undefined {
  const frame = [...String(new Error().stack).matchAll(FRAME_URL)].find(([, , query]) => isTestQuery(query));
  return frame && Number(frame[3]);
}

function watchUnhandledErrors(runner: VitestRunner): void {
  let latest: Subject | undefined;
  before(runner, "onBeforeRunTask", (test) => willRun(test) && (latest = subjectOf(test)));
  // Vitest takes a listener that is added through `window` for a test's own, and then fails nothing.
  const listen = EventTarget.prototype.addEventListener.bind(window);
  listen("unhandledrejection", (event) => {
    const { reason } = event as PromiseRejectionEvent;
    if (latest) recorder.failUnhandled(unhandledAfter(latest, "unhandledRejection"), reason, [latest]);
  });
  listen("error", (event) => {
    const { error } = event as ErrorEvent;
    if (latest && error) recorder.failUnhandled(unhandledAfter(latest), error, [latest]);
  });
}

function join(runner: VitestRunner): void {
  observeRunner(runner, recorder, globalThis as VitestRealm);
  watchUnhandledErrors(runner);
  before(runner, "extendTaskContext", ({ task }) => places.set(task, { line: definingLine() }));
  // Vitest removes the page as soon as this is done.
  intercept(runner, "onAfterRunFiles", async (proceed) => {
    await proceed();
    runtime.saveAll();
    await journal.send();
  });
  setInterval(() => (runtime.checkpoint(), journal.send()), CHECKPOINT_MS);
}

const { __vitest_browser_runner__: vitest } = globalThis as { __vitest_browser_runner__?: object };
if (vitest) whenAssigned<{ runner: VitestRunner }>(vitest, "runner", ({ runner }) => join(runner));
else recorder.note("not-recorded", `${location.pathname.slice(1)}, in a browser's worker or frame`);
