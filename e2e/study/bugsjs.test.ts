import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { faultlens, scratchFolder } from "../support/cli.ts";
import { dataPath, needsData } from "../support/data.ts";
import { CATALOG } from "./small-bugs.ts";

const TAGS = {
  buggy: "Bug-1",
  "fixed-only-test-change": "Bug-1-test",
  fixed: "Bug-1-full",
  "fix-only": "Bug-1-fix",
  original: "Bug-1-original",
};

const repository = scratchFolder({
  "sum.js":
    "exports.sum = function sum(a, b) { return a - b; };\nexports.same = function same(a) { return a; };\n",
  "sum.test.js": `const [test, { equal }, { sum, same }] = ["node:test", "node:assert", "./sum.js"].map(require);
    test("keeps", () => equal(same(1), 1));
    test("adds", () => equal(sum(same(1), 2), 3));`,
});
const git = (...args: string[]) =>
  execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
    cwd: repository,
  });
git("init", "--quiet");
for (const tag of Object.values(TAGS)) {
  writeFileSync(join(repository, "state"), tag);
  git("add", ".");
  git("commit", "--quiet", "--no-gpg-sign", "--message", tag);
  git("tag", tag);
}

const dataset = scratchFolder({
  "Projects.csv": `Name;Repository url;Number of bugs\nDiary;${repository};2\nMoved;${repository}-gone;1`,
  "Projects/Diary/Diary_bugs.csv": "ID;Number of tests;Bug category\n1;2;generic --> typo\n",
  "Projects/Diary/Diary_commands.csv":
    "ID;Test command;Coverage command;Node version;Pre-command;Post-command\n" +
    "1;node --test *.test.js;echo covered $(cat state);;echo before;echo after\n",
  "bugsjs-bugs.json": CATALOG,
});

// Inside a test run, node:test would otherwise take the project's suite for one of its own children.
const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
const bugsjs = (args: string, ...more: string[]) =>
  faultlens(["bugsjs", ...args.split(" "), ...more, "--dataset", dataset], { env });
const newFolder = () => join(scratchFolder(), "the clone");
const stateOf = (folder: string) => readFileSync(join(folder, "state"), "utf8");

test("info prints the bug's row, its commands and its catalogue entry", () => {
  const { stdout } = bugsjs("info -p diary -b 1");
  for (const line of [
    /^Bug category: +generic --> typo$/m,
    /^Test command: +node --test/m,
    /Typo \(G-T\)/,
    /^\+new$/m,
  ]) {
    assert.match(stdout, line);
  }
});

test("info reads the real dataset's tables", needsData, () => {
  const { stdout } = faultlens([
    "bugsjs",
    "info",
    "-p",
    "Express",
    "-b",
    "3",
    "--dataset",
    dataPath("bugsjs"),
  ]);
  assert.match(stdout, /^Number of tests: +794$[^]*^Bugfix patterns: +CF-CHG$[^]*^--- lib\/response\.js$/m);
});

test("checkout gives each of the five revisions, in a new clone or an existing one", () => {
  const reused = newFolder();
  for (const [revision, tag] of Object.entries(TAGS)) {
    for (const folder of [newFolder(), reused]) {
      assert.equal(bugsjs(`checkout -p Diary -b 1 -v ${revision} -o`, folder).status, 0);
      assert.equal(stateOf(folder), tag);
    }
  }
});

test("--repo replaces the listed repository", () => {
  const folder = newFolder();
  assert.equal(bugsjs("checkout -p Moved -b 1 -v fixed -o", folder).status, 1);
  assert.equal(bugsjs("checkout -p Moved -b 1 -v fixed -o", folder, "--repo", repository).status, 0);
  assert.match(bugsjs("checkout -p Diary -b 1 -v buggy -o", folder).stderr, /holds Moved, not Diary/);
});

test("checkout loses nobody's files", () => {
  assert.match(
    bugsjs("checkout -p Diary -b 1 -v buggy -o", scratchFolder({ notes: "mine" })).stderr,
    /neither empty nor a clone/,
  );
  const folder = newFolder();
  bugsjs("checkout -p Diary -b 1 -v buggy -o", folder);
  writeFileSync(join(folder, "state"), "edited");
  assert.equal(bugsjs("checkout -p Diary -b 1 -v fixed -o", folder).status, 1);
  assert.equal(stateOf(folder), "edited");
});

test("test prints each command before it runs, and exits as the tests did", () => {
  const { status, stdout } = bugsjs("test -p Diary -b 1 -v fixed-only-test-change -o", newFolder());
  assert.match(
    stdout,
    /^\$ echo before\nbefore\n\$ node --test \*\.test\.js\n[^]*adds[^]*\ncovered Bug-1-test\n\$ echo after\nafter\n$/,
  );
  assert.equal(status, 1);
});

test("per-test records a run that ranks the faulty function first", () => {
  const folder = newFolder();
  const { stdout, stderr } = bugsjs("per-test -p Diary -b 1 -v fixed-only-test-change -o", folder);
  assert.match(stdout, /^\$ faultlens record --out .* -- node --test/m);
  const ranked = faultlens(["rank", join(folder, "Diary-1.json.gz"), "-t", "ochiai", "--format", "json"]);
  assert.equal(ranked.status, 0, stderr);
  assert.equal(JSON.parse(ranked.stdout).ranking[0].name, "sum");
});

for (const [args, status, message] of [
  ["info -p Nope -b 1", 1, /lists no project "Nope"/],
  ["info -p Diary -b 7", 1, /Diary_bugs\.csv lists no bug 7/],
  ["checkout -p Diary -b 7 -v buggy", 1, /Cannot clone Bug-7/],
  ["test -p Moved -b 1 -v buggy", 1, /There is no .*Moved_commands\.csv/],
  ["checkout -p Diary -b 1 -v latest", 2, /fixed-only-test-change/],
] as const) {
  test(`bugsjs ${args} is refused, and leaves nothing behind`, () => {
    const folder = newFolder();
    const refusal = bugsjs(args, "-o", folder);
    assert.match(refusal.stderr, message);
    assert.deepEqual([refusal.status, existsSync(folder)], [status, false]);
  });
}
