/** Puts one revision of a bug in a folder. */
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { FaultlensError } from "../api/error.ts";
import { type DatasetBug, notInDataset } from "./dataset.ts";

/** What follows `Bug-ID` in each revision's tag. */
export const REVISIONS = {
  buggy: "",
  "fixed-only-test-change": "-test",
  fixed: "-full",
  "fix-only": "-fix",
  original: "-original",
};

export type Revision = keyof typeof REVISIONS;

/** Every project has the same tags, so a clone is told which one it is. */
const PROJECT_SETTING = "faultlens.project";

/** Clones into a new or empty folder, or switches a clone that is there. Gives the tag. */
export function checkout(
  bug: DatasetBug,
  revision: Revision,
  folder: string,
  repository = bug.repository,
): string {
  const tag = `Bug-${bug.id}${REVISIONS[revision]}`;
  if (existsSync(join(folder, ".git"))) {
    const project = git(["-C", folder, "config", "--default", bug.project, "--get", PROJECT_SETTING]);
    if (project !== bug.project)
      throw failed(`${folder} holds ${project}, not ${bug.project}. Choose another folder.`);
    git(
      ["-C", folder, "checkout", "--quiet", "--detach", `refs/tags/${tag}`, "--"],
      `Cannot switch ${folder} to ${tag}`,
    );
  } else if (existsSync(folder) && readdirSync(folder).length > 0) {
    throw failed(`${folder} is neither empty nor a clone. Choose another folder.`);
  } else {
    if (!repository)
      throw notInDataset(`Projects.csv has no repository for ${bug.project}. Give one with --repo.`);
    const options = ["--quiet", "--branch", tag, "--config", `${PROJECT_SETTING}=${bug.project}`];
    git(["clone", ...options, "--", repository, folder], `Cannot clone ${tag} of ${repository}`);
  }
  return tag;
}

function git(args: string[], failure = "Git failed"): string {
  const { status, stdout, stderr, error } = spawnSync("git", args, { encoding: "utf8" });
  if (error) throw failed(`${failure}: git cannot be run (${error.message}).`);
  if (status !== 0) throw failed(`${failure}: ${stderr.trim().replace(/\s+/g, " ")}`);
  return stdout.trim();
}

function failed(message: string): FaultlensError {
  return new FaultlensError(message, { code: "checkout-failed" });
}
