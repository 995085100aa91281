import { CellError } from "./errors.ts";

export type Formula =
  | { kind: "number"; value: number }
  | { kind: "cell"; name: string }
  | { kind: "range"; from: string; to: string }
  | { kind: "operation"; operator: string; left: Formula; right: Formula }
  | { kind: "call"; name: string; inputs: Formula[] };

export function tokenize(text: string): string[] {
  return text.toUpperCase().match(/\d+(\.\d+)?|[A-Z]+\d*|\S/g) ?? [];
}

class Parser {
  private position = 0;

  constructor(private readonly tokens: string[]) {}

  formula(): Formula {
    const formula = this.sum();
    if (this.position < this.tokens.length) throw new CellError("#SYNTAX!", `unexpected ${this.next()}`);
    return formula;
  }

  private sum(): Formula {
    let left = this.product();
    for (let operator; (operator = this.accept("+", "-"));) {
      left = { kind: "operation", operator, left, right: this.product() };
    }
    return left;
  }

  private product(): Formula {
    let left = this.operand();
    for (let operator; (operator = this.accept("*", "/"));) {
      left = { kind: "operation", operator, left, right: this.operand() };
    }
    return left;
  }

  private operand(): Formula {
    if (this.accept("-")) {
      return { kind: "operation", operator: "-", left: { kind: "number", value: 0 }, right: this.operand() };
    }
    if (this.accept("(")) return this.closed(this.sum());
    const token = this.next();
    if (/^\d/.test(token)) return { kind: "number", value: Number(token) };
    if (this.accept("(")) return this.closed({ kind: "call", name: token, inputs: this.inputs() });
    return this.accept(":") ? { kind: "range", from: token, to: this.next() } : { kind: "cell", name: token };
  }

  private inputs(): Formula[] {
    const inputs = [this.sum()];
    while (this.accept(",")) inputs.push(this.sum());
    return inputs;
  }

  private closed(formula: Formula): Formula {
    if (!this.accept(")")) throw new CellError("#SYNTAX!", "a bracket is not closed");
    return formula;
  }

  private accept(...symbols: string[]): string | undefined {
    return symbols.includes(this.tokens[this.position]) ? this.next() : undefined;
  }

  private next(): string {
    if (this.position === this.tokens.length) throw new CellError("#SYNTAX!", "the formula ends too soon");
    return this.tokens[this.position++];
  }
}

export function parse(text: string): Formula {
  return new Parser(tokenize(text)).formula();
}
