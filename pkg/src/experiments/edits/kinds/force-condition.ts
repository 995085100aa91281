import { type EditKind, isCondition, replace } from "../edit-kind.ts";

export const forceCondition: EditKind = {
  id: "force-condition",
  removesCode: true,
  propose(path) {
    if (!isCondition(path) || path.node.type === "BooleanLiteral") return [];
    const isLoop = /^(While|DoWhile|For)Statement$/.test(path.parent?.node.type ?? "");
    return (isLoop ? ["false"] : ["true", "false"]).map((value) =>
      replace(path.node, value, `With this condition always ${value}`),
    );
  },
};
