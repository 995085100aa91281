// Finds the statements that need no probe, since another probe runs exactly when they start.
//
//   function total(cart) {       the function's probe
//     let sum = 0;               shares it
//     if (!cart) return 0;       shares it too; the `return` shares the probe of the `then` arm
//     sum += price(cart);        shares the probe of the `no-else` arm
//     return sum;                has its own, since `price` may throw
//   }
import type { IfStatement, Node } from "@babel/types";
import { isFunction, oneOf, statementsOf, unwrapped } from "../../syntax/nodes.ts";
import type { Path } from "../../syntax/walk.ts";

const isLiteral = oneOf("BooleanLiteral", "NullLiteral", "NumericLiteral", "StringLiteral");
const doesNothing = oneOf("EmptyStatement", "FunctionDeclaration");
const isJump = oneOf("BreakStatement", "ContinueStatement", "ReturnStatement", "ThrowStatement");

/** Even reading a variable can throw, before its declaration has run. */
function cannotThrow(wrapped: Node): boolean {
  const node = unwrapped(wrapped);
  if (node.type === "ArrayExpression") return node.elements.length === 0;
  if (node.type === "ObjectExpression") return node.properties.length === 0;
  return isLiteral(node) || isFunction(node);
}

/** Whether the next statement is sure to follow at once. Assigning to a `var` can run a setter. */
function alwaysGoesOn(node: Node): boolean {
  if (node.type !== "VariableDeclaration") return doesNothing(node);
  const isLexical = node.kind === "let" || node.kind === "const";
  return node.declarations.every(
    ({ id, init }) => id.type === "Identifier" && (!init || (isLexical && cannotThrow(init))),
  );
}

const neverGoesOn = (node: Node | undefined): boolean =>
  node?.type === "BlockStatement" ? neverGoesOn(node.body.at(-1)) : isJump(node);

/** The code in which a counted value is the first thing to run. */
function startedBy({ node, parent }: Path): Node {
  const declaration = parent?.node.type === "VariableDeclarator" ? parent.parent?.node : undefined;
  const isFirst = declaration?.type === "VariableDeclaration" && declaration.declarations[0] === parent?.node;
  return isFirst ? declaration : node;
}

export class SharedCounters {
  /** The slot that is counted exactly when each node starts to run. */
  readonly #slots = new Map<Node, number>();

  of(statement: Path): number | undefined {
    return this.#slots.get(startedBy(statement));
  }

  noteBody(body: Node, slot: number): void {
    this.#slots.set(body, slot);
    if (body.type === "TryStatement") this.noteBody(body.block, slot);
    if (body.type === "BlockStatement") this.#noteFrom(body.body, 0, slot);
  }

  noteIf({ node, parent }: Path<IfStatement>, whenTrue: number, whenFalse: number): void {
    this.noteBody(node.consequent, whenTrue);
    if (node.alternate) this.noteBody(node.alternate, whenFalse);
    const list = parent && statementsOf(parent.node);
    if (list && !node.alternate && neverGoesOn(node.consequent))
      this.#noteFrom(list, list.indexOf(node) + 1, whenFalse);
  }

  /** For a statement that has a probe of its own. */
  noteStatement(statement: Path, slot: number): void {
    const node = startedBy(statement);
    if (node.type === "TryStatement") this.noteBody(node.block, slot);
    const holder = node === statement.node ? undefined : statement.parent?.parent?.parent;
    const list = holder && alwaysGoesOn(node) && statementsOf(holder.node);
    if (list) this.#noteFrom(list, list.indexOf(node) + 1, slot);
  }

  #noteFrom(list: Node[], first: number, slot: number): void {
    for (let index = first, node; (node = list[index]); index++) {
      this.noteBody(node, slot);
      if (!alwaysGoesOn(node)) return;
    }
  }
}
