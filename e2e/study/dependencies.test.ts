import assert from "node:assert/strict";
import { existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { scratchFolder } from "../support/cli.ts";
import { repository } from "../why/repository.ts";
import { installDependencies, withManifestKept } from "../../pkg/src/bugsjs/dependencies.ts";

/** Stands in for npm: it notes how it was called, copies the manifest, and has no versions from before 2014. */
const NPM = `#!/bin/sh
echo "$4 $npm_config_ignore_scripts" >> calls
case "$4" in --before=2013*) exit 1;; esac
cp package.json node_modules/installed`;
const bin = scratchFolder();
writeFileSync(join(bin, "npm"), NPM, { mode: 0o755 });
process.env.PATH = bin + delimiter + process.env.PATH;

function clone() {
  const folder = repository(scratchFolder());
  const shell = { folder, scripts: false, timeout: 60, log: openSync(join(folder, "log"), "w") };
  const read = (name) => readFileSync(join(folder, name), "utf8").trim();
  const install = (version, date) => {
    writeFileSync(join(folder, "package.json"), JSON.stringify({ dependencies: { a: version } }));
    installDependencies(shell, new Date(date), undefined);
  };
  return { folder, read, install };
}

test("bugs of one month with the same dependencies share an install, made without scripts", () => {
  const { read, install } = clone();
  for (const [version, date] of [
    ["1", "2015-03-02"],
    ["1", "2015-03-30"],
    ["2", "2015-03-30"],
    ["1", "2015-03-09"],
    ["1", "2015-12-09"],
  ]) {
    install(version, date);
    assert.equal(read("node_modules/installed"), read("package.json"));
  }
  const calls = ["2015-04-01", "2015-04-01", "2016-01-01"].map((date) => `--before=${date} true`);
  assert.deepEqual(read("calls").split("\n"), calls);
});

test("a later date is tried if the registry lacks a version of the time", () => {
  const { read, install } = clone();
  install("1", "2013-05-05");
  assert.equal(read("calls"), "--before=2013-06-01 true\n--before=2014-06-01 true");
});

test("the user's own node_modules is left alone", () => {
  const { folder, install } = clone();
  mkdirSync(join(folder, "node_modules"));
  install("1", "2015-03-02");
  assert.equal(existsSync(join(folder, "calls")), false);
});

test("what a pre-command saves in the manifest is undone", () => {
  const folder = scratchFolder({ "package.json": "{}" });
  withManifestKept(folder, () => {
    for (const name of ["package.json", "package-lock.json"]) writeFileSync(join(folder, name), "[]");
  });
  assert.equal(readFileSync(join(folder, "package.json"), "utf8"), "{}");
  assert.equal(existsSync(join(folder, "package-lock.json")), false);
});
