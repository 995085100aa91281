import { type Command, Option } from "commander";
import { type Family, type Need, type TechniqueInfo, techniques } from "../../generated/engine.js";
import { startEngine } from "../node/engine.ts";
import { print } from "./output.ts";

const HEADINGS: Record<Family, string> = {
  combined: "The default: coverage with the run's statements, test titles and stack traces",
  formula: "Formulas: ef and ep failing and passing tests run the code, nf and np do not",
  count: "Count variants: a star marks a sum of counts (see --weights)",
  iterative: "FLITSR, for runs with several faults",
  graph: "Graph techniques: M is all code, C(f) what failing test f runs, D the sum of w over failing tests",
  sequence: "Call sequences: the sets of functions that a function calls together",
};

const NEEDS: Record<Need, string> = { coverage: "coverage", counts: "counts", calls: "recorded calls" };

const FOOTER = `Every formula also has the variants :ef, :e, :all and :all-jss, and works after flitsr:, flitsr-star:,
sequences: and sequences-max:. So does one that you type, such as -t 'ef^2/(ep+nf+1)'.
--format json adds each technique's source.`;

export function addTechniquesCommand(program: Command): void {
  program
    .command("techniques")
    .description("list the techniques, their formulas and the data each needs")
    .addOption(
      new Option("--format <format>", "how to print the list").choices(["table", "json"]).default("table"),
    )
    .action(({ format }: { format: "table" | "json" }) => {
      startEngine();
      print(`${format === "json" ? JSON.stringify(techniques(), null, 2) : table(techniques())}\n`);
    });
}

function table(all: TechniqueInfo[]): string {
  const sections = Object.entries(HEADINGS).map(([family, heading]) => {
    const members = all.filter((info) => info.family === family);
    const idWidth = Math.max(...members.map(({ id }) => id.length));
    const line = ({ id, needs, definition }: TechniqueInfo): string =>
      `  ${id.padEnd(idWidth)}  needs ${NEEDS[needs].padEnd(NEEDS.coverage.length)}  ${definition}`;
    return [heading, ...members.map(line)].join("\n");
  });
  return [...sections, FOOTER].join("\n\n");
}
