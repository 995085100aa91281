/** The tables of a copy of the BugsJS dataset. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { datasetRow } from "../../generated/engine.js";
import { FaultlensError } from "../api/error.ts";
import { startEngine } from "../node/engine.ts";

/** Cells by heading, without the empty ones. */
export type Row = Record<string, string | undefined>;

type TableName = "bugs" | "commands";

export class DatasetBug {
  /** As the dataset spells it. */
  readonly project: string;
  readonly id: number;
  readonly repository: string | undefined;
  readonly #folder: string;

  constructor(folder: string, project: string, id: number) {
    startEngine();
    const projects = join(folder, "Projects.csv");
    if (!existsSync(projects)) {
      throw notInDataset(
        `There is no ${projects}. Give --dataset the folder of a copy of BugsJS/bug-dataset.`,
      );
    }
    const row = rowIn(projects, project);
    if (!row) throw notInDataset(`${projects} lists no project "${project}".`);
    this.project = row.Name ?? project;
    this.id = id;
    this.repository = row["Repository url"];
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
