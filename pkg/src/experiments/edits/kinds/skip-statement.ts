import { type EditKind, replace, textOf } from "../edit-kind.ts";

const SKIPPABLE = /^(Expression|Return|Throw|Break|Continue)Statement$/;

export const skipStatement: EditKind = {
  id: "skip-statement",
  removesCode: true,
  propose({ node, parent }, source) {
    if (!SKIPPABLE.test(node.type) || /^super\s*\(/.test(textOf(node, source))) return [];
    const isInList = /^(Program|BlockStatement|SwitchCase|StaticBlock|TSModuleBlock)$/.test(
      parent?.node.type ?? "",
    );
    return [replace(node, isInList ? "" : "{}", "Without this statement")];
  },
};
