/** The calls that tests made, with their values. */
import { css, html, nothing, type TemplateResult } from "lit";
import type { Call, Element, TestId, Values } from "../../../pkg/generated/engine.js";
import type { Session } from "../state/session.ts";
import { withDifference } from "./parts.ts";

/** A failing test's calls, and those of the passing test that is most like it. */
export interface Trace {
  failing: Values;
  passing?: Values;
}

export interface Traces {
  byTest: Map<TestId, Trace>;
  functions: Element[];
}

const fetched = new WeakMap<Session, Promise<Traces>>();

export function tracesOf(session: Session): Promise<Traces> {
  const traces = fetched.get(session) ?? fetchTraces(session);
  fetched.set(session, traces);
  return traces;
}

async function fetchTraces(session: Session): Promise<Traces> {
  const values = await session.run.values();
  const traces = values
    .filter(({ like }) => like == null)
    .map((failing) => ({ failing, passing: values.find(({ like }) => like === failing.test) }));
  return {
    byTest: new Map(traces.map((trace) => [trace.failing.test, trace])),
    functions: (await session.level("function")).elements,
  };
}

/** What a search looks through. */
export function callText(
  { function: id, arguments: given, result, threw }: Call,
  functions: Element[],
): string {
  return `${functions[id]?.name}(${given.join(", ")}) ${threw == null ? (result ?? "") : `threw ${threw}`}`;
}

/** `name(arguments) → result`, with whatever differs from `other` marked. */
export function renderCall(call: Call, functions: Element[], other = call): TemplateResult {
  const given = withDifference(call.arguments.join(", "), other.arguments.join(", "));
  const outcome =
    call.threw != null
      ? html`<span class="outcome fail">threw ${call.threw}</span>`
      : call.result != null
        ? html`<span class="outcome ${call.result === "undefined" ? "muted" : ""}"
            ><span class="muted">→</span> ${withDifference(call.result, other.result ?? call.result)}</span
          >`
        : nothing;
  return html`<code class="call"
    ><b>${functions[call.function]?.name}</b><span>(${given})</span> ${outcome}</code
  >`;
}

export const callStyles = css`
  .call {
    overflow-wrap: anywhere;
  }

  .call b {
    font-weight: 600;
  }
`;
