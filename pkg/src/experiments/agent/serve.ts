// Takes rounds from the command line, and runs them with a runner's driver.
import { connect } from "node:net";
import { createInterface } from "node:readline";
import timers from "node:timers";
import { plainJson } from "../../record/plain-json.ts";
import {
  NEEDS_RESTART,
  type Outcome,
  type Report,
  type Request,
  type Round,
  RUNNER_VARIABLE,
} from "../protocol.ts";
import { Deadline } from "./deadline.ts";
import { Choice, type Driver, messageOf } from "./runners/live-runner.ts";
import type { Session } from "./session.ts";

// Taken before any test can fake them.
const { setImmediate } = timers;
const { parse } = JSON;

async function runRound(round: Round, driver: Driver, session: Session): Promise<Report> {
  const { switchboard } = session;
  let deadline: Deadline | undefined;
  let outcomes: Outcome[] = [];
  let fileError: string | undefined;
  let strayError = false;
  const noteStray = (): boolean => (strayError = true);
  process.on("uncaughtExceptionMonitor", noteStray).on("unhandledRejection", noteStray);

  try {
    if (round.reload) await driver.load(round);
    session.calls.take();
    session.isTesting = true;
    deadline = new Deadline(round.limits?.idleMs ?? Infinity, () => switchboard.stopped);
    outcomes = await driver.run(new Choice(round), deadline);
    // A rejection that nothing handles is reported only after the current turn.
    await new Promise((turn) => setImmediate(turn));
  } catch (error) {
    fileError = messageOf(error);
  }
  deadline?.close();
  process.off("uncaughtExceptionMonitor", noteStray).off("unhandledRejection", noteStray);
  session.isTesting = false;
  const { steps, reached, stopped } = switchboard;
  switchboard.reset(undefined, round.limits?.steps);
  return {
    ...{ outcomes, fileError, strayError, steps, reached: [...reached], ...session.calls.take() },
    idleMs: deadline?.longestMs ?? 0,
    stopped: stopped || !!deadline?.isPast,
  };
}

/** Resolves when the runner may end. `isUnderWay` says that the first round has loaded as the process started. */
export async function serve(session: Session, driver: Driver, isUnderWay: boolean): Promise<void> {
  Reflect.deleteProperty(process.env, RUNNER_VARIABLE);
  // What an edit leaves waiting may fail between rounds.
  process.on("uncaughtException", () => undefined);
  const socket = connect(session.settings.socket);
  socket.on("error", () => undefined);
  for await (const line of createInterface({ input: socket })) {
    const request = parse(line) as Request;
    if (typeof request === "string") {
      await driver.unload?.();
      if (request === "end") break;
      socket.write("{}\n");
      continue;
    }
    if (isUnderWay) request.reload = false;
    if (request.reload && driver.canLoad?.(request) === false) {
      socket.write(`"${NEEDS_RESTART}"\n`);
      continue;
    }
    session.round = request;
    if (!isUnderWay) session.switchboard.reset(request.switch, request.limits?.steps);
    isUnderWay = false;
    if (driver.endsStuckTests) socket.unref();
    const report = await runRound(request, driver, session);
    socket.ref().write(`${plainJson(report)}\n`);
  }
  socket.destroy();
}
