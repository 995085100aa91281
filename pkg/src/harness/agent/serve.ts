// Takes jobs from the harness, and runs them with a runner's driver.
import { connect } from "node:net";
import { createInterface } from "node:readline";
import timers from "node:timers";
import type { TestResult } from "../../../generated/engine.js";
import { plainJson } from "../../record/plain-json.ts";
import { Choice, type Driver, messageOf } from "../../runners/rerunner.ts";
import { mask } from "../../secrets/index.ts";
import { type Job, type JobResult, type Message, NEEDS_RESTART, RUNNER_VARIABLE } from "../protocol.ts";
import { Deadline } from "./deadline.ts";
import type { Session } from "./session.ts";

// Taken before any test can fake them.
const { setImmediate } = timers;
const { parse } = JSON;

async function runJob(job: Job, driver: Driver, session: Session): Promise<JobResult> {
  const { switchboard } = session;
  let deadline: Deadline | undefined;
  let results: TestResult[] = [];
  let fileError: string | undefined;
  session.hasJob = true;
  try {
    if (job.reload) await driver.load(job);
    session.noteSteps(true);
    session.calls.take();
    deadline = new Deadline(job.limits?.idleMs ?? Infinity, () => switchboard.stopped);
    results = await driver.run(new Choice(job), deadline);
    // Work that the test has left waiting gets one turn, so that what it is refused counts for this job.
    await new Promise((turn) => setImmediate(turn));
  } catch (error) {
    fileError = messageOf(error);
  }
  deadline?.close();
  session.hasJob = false;
  session.noteSteps(false);
  const { steps, reached, stopped } = switchboard;
  switchboard.reset(undefined, job.limits?.steps);
  return {
    ...{ fileError, steps, reached: [...reached], ...session.calls.take() },
    results: results.map((result) => ({ ...result, name: mask(result.name) })),
    idleMs: deadline?.longestMs ?? 0,
    wasStopped: stopped || !!deadline?.isPast,
  };
}

/** Resolves when the runner may end. `isUnderWay` says that the first job has loaded as the process started. */
export async function serve(session: Session, driver: Driver, isUnderWay: boolean): Promise<void> {
  Reflect.deleteProperty(process.env, RUNNER_VARIABLE);
  // What an edit leaves waiting may fail between jobs.
  process.on("uncaughtException", () => undefined).on("unhandledRejection", () => undefined);
  const socket = connect(session.settings.socket ?? "");
  socket.on("error", () => undefined);
  for await (const line of createInterface({ input: socket })) {
    const message = parse(line) as Message;
    if (typeof message === "string") {
      await driver.unload?.();
      // The socket stays open until the process ends, which tells the harness that the last hooks have run.
      if (message === "end") return void socket.unref();
      socket.write("{}\n");
      continue;
    }
    if (isUnderWay) message.reload = false;
    if (message.reload && driver.canLoad?.(message) === false) {
      socket.write(`"${NEEDS_RESTART}"\n`);
      continue;
    }
    session.job = message;
    // What an earlier test left running is not this one's.
    if (!isUnderWay) session.steps.take();
    if (!isUnderWay) session.switchboard.reset(message.switch, message.limits?.steps);
    isUnderWay = false;
    if (driver.endsStuckTests) socket.unref();
    const result = await runJob(message, driver, session);
    socket.ref().write(`${plainJson(result)}\n`);
  }
}
