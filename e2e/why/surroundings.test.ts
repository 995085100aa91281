// What git's hooks, renamed branches and CI services do around `why`.
import assert from "node:assert/strict";
import { renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root, scratchFolder } from "../support/cli.ts";
import { runScript } from "./manual.ts";
import { commit, git, repository, write } from "./repository.ts";
import { MOCHA, SHOP, shop, withBug } from "./shop.ts";

const RUN = "faultlens-run.json.gz";

function changeIn(folder: string, variables = {}) {
  const script = `faultlens why --budget 0 --format json -- ${MOCHA.join(" ")}`;
  return JSON.parse(runScript(folder, script, variables).stdout).change;
}

function onBranchOf(remote: string, target: string, head: string): string {
  const folder = shop();
  git(folder, "remote", "add", remote, scratchFolder());
  git(folder, "update-ref", `refs/remotes/${remote}/${target}`, "HEAD");
  git(folder, "symbolic-ref", `refs/remotes/${remote}/HEAD`, `refs/remotes/${remote}/${head}`);
  git(folder, "branch", "--move", "feature");
  commit(withBug(folder));
  commit(folder, { "notes.txt": "Later\n" });
  return folder;
}

test("the default branch is found after a rename, and on a remote of any name", () => {
  assert.deepEqual(changeIn(onBranchOf("origin", "main", "master")), { since: "main", files: 2 });
  assert.deepEqual(changeIn(onBranchOf("upstream", "develop", "develop")), { since: "develop", files: 2 });
});

test("the variables that git gives its hooks do not move the repository's top", () => {
  const top = scratchFolder();
  write(join(top, "shop"), SHOP);
  symlinkSync(join(root, "node_modules"), join(top, "shop/node_modules"));
  repository(top);
  const [folder, GIT_DIR] = [withBug(join(top, "shop")), join(top, ".git")];
  for (const variables of [{ GIT_DIR }, { GIT_DIR, GIT_WORK_TREE: "." }, { GIT_INDEX_FILE: "index.lock" }]) {
    assert.deepEqual(changeIn(folder, variables), { since: "HEAD", files: 1 });
  }
});

test("a repository that only the variables name is still used", () => {
  const [folder, GIT_DIR] = [withBug(shop()), join(scratchFolder(), "elsewhere")];
  renameSync(join(folder, ".git"), GIT_DIR);
  assert.deepEqual(changeIn(folder, { GIT_DIR, GIT_WORK_TREE: folder }), { since: "HEAD", files: 1 });
});

test("in GitHub Actions the suspect's annotation comes first, and the runner's are kept", () => {
  const tests = `echo "::error ::one"; echo "::add-mask::x"; echo "::warning ::two" >&2; ${MOCHA.join(" ")}`;
  const script = `faultlens why --budget 0 --format github -- sh -c '${tests}' 2>&1`;
  const { stdout } = runScript(withBug(shop()), script, { GITHUB_ACTIONS: "true" });
  assert.deepEqual(stdout.match(/^::\S+ ?[:\w]*/gm), [
    "::add-mask::x",
    "::error file",
    "::error ::one",
    "::warning ::two",
  ]);
  assert.match(stdout, /1 failing/);
});

test("answers that were saved in the project are no part of the change, in any format", () => {
  const folder = withBug(shop());
  changeIn(folder);
  const saves = [
    ...["text", "json", "markdown", "sarif", "github", "gitlab"].map(
      (format) => `why ${RUN} --format ${format}`,
    ),
    ...["table", "json", "sarif"].map((format) => `rank --format ${format}`),
  ];
  const script = saves.map((command, index) => `faultlens ${command} > saved-${index}`).join("\n");
  assert.equal(runScript(folder, script).status, 0);
  assert.deepEqual(changeIn(folder), { since: "HEAD", files: 1 });
});
