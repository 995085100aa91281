/**
 * The benchmark's bugs. Each is a real fix between two releases of an npm package, undone in a later release whose
 * own tests then fail. Which hunks form a fix, its kind and its faulty lines are model-labelled.
 */
import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { CauseKind } from "../../pkg/generated/engine.js";
import type { SetUp } from "./set-up.ts";

/** How a package's tests are run. */
export interface Suite {
  package: string;
  runner: "mocha" | "jest" | "vitest" | "node:test";
  /** The release that is tested. */
  head: string;
  /** An earlier release, whose sources stand for the last green commit. */
  base: string;
  /** The command. */
  test: string[];
  /** Globs of the files that differ between `base` and `head`. The tests are always those of `head`. */
  sources: string[];
  notSources?: string[];
  /** Globs of built files and folders, which are left out so that the sources run. */
  remove?: string[];
  dependencies: Record<string, string>;
  setUp?: SetUp;
}

export interface Labels {
  kind: string;
  /** Whether a faulty line differs from `base`: a regression, not an old bug that a new test exposes. */
  inChange: boolean;
  /** How many tests fail. */
  failing: number;
  /** The lines that the fix changes, or those on both sides of what it adds. */
  faults: { file: string; lines: number[] }[];
  /** Where the functions around those lines start. The line is null for top-level code. */
  functions: { file: string; line: number | null }[];
}

export interface Fix {
  buggy: string;
  fixed: string;
  /** By file, the fix's hunks among those of `diff -U2 FIXED BUGGY`, counted from 0. */
  undo: Record<string, number[]>;
}

export interface Bug extends Labels, Fix {
  /** Such as `qs-1`. */
  name: string;
  /** The manifest's name, such as `qs`. */
  project: string;
  suite: Suite;
}

/** What is done to a release whose tests pass. No line of it is at fault. */
export interface Disturbance {
  /** A later release, whose sources the tests then meet. */
  sources?: string;
  /** Later versions of dependencies. */
  raise?: Record<string, string>;
  /** Environment variables for the test script. */
  set?: Record<string, string>;
}

/** A failure that is no bug. Outdated tests are of the kind `code`, and the answer must list their expectations. */
export interface OtherFailure extends Disturbance {
  /** Such as `qs-other-1`. */
  name: string;
  project: string;
  suite: Suite;
  cause: CauseKind;
}

interface Entry {
  id: number;
  overrides?: Partial<Suite>;
}

interface Manifest extends Suite {
  bugs: (Labels & Fix & Entry)[];
  others?: (Disturbance & Entry)[];
}

const FOLDER = fileURLToPath(new URL("projects", import.meta.url));

const readManifest = (project: string): Manifest =>
  JSON.parse(readFileSync(join(FOLDER, `${project}.json`), "utf8")) as Manifest;

export const suiteOf = (project: string): Suite => readManifest(project);

const overridden = (suite: Suite, overrides?: Partial<Suite>): Suite => ({
  ...suite,
  ...overrides,
  dependencies: { ...suite.dependencies, ...overrides?.dependencies },
});

function entriesOf(project: string): { bugs: Bug[]; others: OtherFailure[] } {
  const { bugs, others = [], ...suite } = readManifest(project);
  return {
    bugs: bugs.map(({ id, overrides, ...bug }) => {
      return { ...bug, name: `${project}-${id}`, project, suite: overridden(suite, overrides) };
    }),
    others: others.map(({ id, overrides, ...other }) => {
      const cause = other.raise ? "dependency" : other.set ? "environment" : "code";
      return {
        ...other,
        name: `${project}-other-${id}`,
        project,
        suite: overridden(suite, overrides),
        cause,
      };
    }),
  };
}

function find<Kind extends "bugs" | "others">(
  kind: Kind,
  names: string[],
): ReturnType<typeof entriesOf>[Kind][0][] {
  const projects = readdirSync(FOLDER).map((file) => basename(file, ".json"));
  const all = projects.sort().flatMap<Bug | OtherFailure>((project) => entriesOf(project)[kind]);
  if (names.length === 0) return all;
  return names.flatMap((name) => {
    const found = all.filter((one) => one.name === name || one.project === name);
    if (found.length > 0) return found;
    throw new Error(`There is no bug or project "${name}". The projects are: ${projects.join(", ")}.`);
  });
}

/** The bugs with these names, and those of the projects with these names. With no name, all of them. */
export const findBugs = (names: string[] = []): Bug[] => find("bugs", names);

/** The same for the failures that are no bugs. */
export const findOtherFailures = (names: string[] = []): OtherFailure[] => find("others", names);
