/** The tables of a copy of the BugsJS dataset. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { datasetRow } from "../../generated/engine.js";
import { FaultlensError } from "../api/error.ts";
import { startEngine } from "../node/engine.ts";

/** Cells by heading, without the empty ones. */
export type Row = Record<string, string | undefined>;

/** The first and last number of each range. */
export type BugRanges = [number, number][] | "all";

export interface Commands {
  test: string;
  coverage?: string;
  before?: string;
  after?: string;
  /** The version of Node that the benchmark used. */
  node?: string;
}

type TableName = "bugs" | "commands";

/** The chosen bugs of a project in the dataset at `folder`, each once. */
export function bugsOf(folder: string, name: string, chosen: BugRanges): DatasetBug[] {
  startEngine();
  const projects = join(folder, "Projects.csv");
  if (!existsSync(projects)) {
    throw notInDataset(`There is no ${projects}. Give --dataset the folder of a copy of BugsJS/bug-dataset.`);
  }
  const row = rowIn(projects, name);
  if (!row) throw notInDataset(`${projects} lists no project "${name}".`);
  const [project, count] = [row.Name ?? name, Number(row["Number of bugs"]) || 0];
  const ranges: [number, number][] = chosen === "all" ? [[1, count]] : chosen;
  const ids = ranges.flatMap(([first, last]) => {
    if (last < first || (last > first && last > count)) {
      throw notInDataset(`${projects} gives ${project} ${count} bugs.`);
    }
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
  return [...new Set(ids)].map((id) => new DatasetBug(folder, project, id, row["Repository url"]));
}

export class DatasetBug {
  /** As the dataset spells it. */
  readonly project: string;
  readonly id: number;
  readonly repository: string | undefined;
  readonly #folder: string;

  constructor(folder: string, project: string, id: number, repository: string | undefined) {
    this.project = project;
    this.id = id;
    this.repository = repository;
    this.#folder = folder;
  }

  get name(): string {
    return `${this.project}-${this.id}`;
  }

  /** The bug's row in one of its project's tables, if the table is there and has one. */
  row(table: TableName): Row | undefined {
    const path = this.#paths(table).find((candidate) => existsSync(candidate));
    return path === undefined ? undefined : rowIn(path, String(this.id));
  }

  commands(): Commands {
    const row = this.row("commands");
    if (!row) throw this.lacking("commands");
    const test = row["Test command"];
    if (!test) throw notInDataset(`The dataset has no test command for ${this.name}.`);
    const { "Coverage command": coverage, "Pre-command": before, "Post-command": after } = row;
    return { test, coverage, before, after, node: row["Node version"] };
  }

  /** The refusal for a row that is not there. */
  lacking(table: TableName): FaultlensError {
    const paths = this.#paths(table);
    const path = paths.find((candidate) => existsSync(candidate));
    return notInDataset(path ? `${path} lists no bug ${this.id}.` : `There is no ${paths.join(" or ")}.`);
  }

  #paths(table: TableName): string[] {
    const file = `${this.project}_${table}.csv`;
    return [join(this.#folder, "Projects", this.project, file), join(this.#folder, file)];
  }
}

function rowIn(table: string, first: string): Row | undefined {
  const cells = datasetRow(readFileSync(table), first);
  return cells ? Object.fromEntries(cells) : undefined;
}

export function notInDataset(message: string): FaultlensError {
  return new FaultlensError(message, { code: "not-in-dataset" });
}
