import { type EditKind, replace } from "../edit-kind.ts";

export const flipBoolean: EditKind = {
  id: "flip-boolean",
  propose: ({ node }) => (node.type === "BooleanLiteral" ? [replace(node, String(!node.value))] : []),
};
