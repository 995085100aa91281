// Rewrites a file so that it sees another value of one environment variable, wherever that was set.
import type { Node } from "@babel/types";
import type { AlteredVariable } from "../../generated/engine.js";
import { AGENT_GLOBAL } from "../harness/protocol.ts";
import { endOf, isMember, startOf } from "../syntax/nodes.ts";
import { parseSource } from "../syntax/parse.ts";
import { childrenOf } from "../syntax/walk.ts";
import { wrapped } from "./source-text.ts";

const ENVIRONMENT = /^(process|import\.meta)\??\.env$/;

export function withVariable(file: string, source: string, { name, value }: AlteredVariable): string {
  const uses = (node: Node): Node[] =>
    isMember(node) && ENVIRONMENT.test(source.slice(startOf(node), endOf(node)))
      ? [node]
      : childrenOf(node).flatMap((child) =>
          // What is assigned to can't be a call.
          uses(child).filter((use) => node.type !== "AssignmentExpression" || use !== node.left),
        );
  const [before, after] = [
    `${AGENT_GLOBAL}.withVariable(`,
    `, ${JSON.stringify(name)}, ${JSON.stringify(value ?? undefined)})`,
  ];
  return wrapped(
    source,
    uses(parseSource(file, source)).map((node) => ({
      start: startOf(node),
      end: endOf(node),
      before,
      after,
    })),
  );
}
