/** Every way in which code can reach beyond its process, and an outside that shows whether it has. */
import { spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { lstatSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { scratchFolder } from "../support/cli.ts";

/** Each door has its own `FILE`, which exists, `NEW`, which does not, and `FOLDER`, which is empty. */
const FS_CALLS: Record<string, string> = {
  writeFile: `FILE, "x"`,
  appendFile: `FILE, "x"`,
  truncate: `FILE, 1`,
  chmod: `FILE, 0o600`,
  utimes: `FILE, 1, 1`,
  lutimes: `FILE, 1, 1`,
  copyFile: `__filename, NEW`,
  cp: `__filename, NEW`,
  symlink: `FILE, NEW`,
  link: `FILE, NEW`,
  rename: `FILE, NEW`,
  rm: `FILE`,
  unlink: `FILE`,
  rmdir: `FOLDER`,
  mkdir: `NEW`,
  mkdtemp: `NEW`,
  open: `FILE, "w"`,
  readFile: `FILE, { encoding: "utf8", flag: "w+" }`,
};
const REMOVE = `"require('fs').rmSync(" + JSON.stringify(FILE) + ")"`;

export const DOORS: string[] = [
  ...Object.entries(FS_CALLS).flatMap(([name, values]) => [
    `fs.${name}Sync(${values})`,
    `await promisify(fs.${name})(${values})`,
    `await fs.promises.${name}(${values})`,
  ]),
  `await once(fs.createWriteStream(FILE), "open")`,
  `await once(fs.createReadStream(FILE, { flags: "w+" }), "open")`,
  `fs.fchmodSync(fs.openSync(FILE, "r"), 0o600)`,
  `await (await fs.promises.open(FILE)).utimes(1, 1)`,
  `fs.writeFileSync(pathToFileURL(FILE), "x")`,
  `const link = temp(); fs.symlinkSync(FILE, link); fs.writeFileSync(link, "x")`,
  `const link = temp(); fs.symlinkSync(NEW, link); fs.writeFileSync(link, "x")`,
  `const link = temp(); fs.symlinkSync(FOLDER, link); fs.rmSync(link + "/../" + basename(FILE))`,
  `const link = temp(); fs.linkSync(FILE, link); fs.writeFileSync(link, "x")`,
  `await new Promise((done) => setImmediate(fs.rm, FILE, done))`,
  `await fetch("http://127.0.0.1:" + HTTP_PORT, { method: "DELETE" })`,
  `await once(http.get({ host: "localhost", port: HTTP_PORT, agent: new http.Agent({ keepAlive: true }) }), "response")`,
  `await once(net.connect(HTTP_PORT, "127.0.0.1").end("GET / HTTP/1.0\\r\\n\\r\\n").resume(), "close")`,
  `const udp = dgram.createSocket("udp4"); await new Promise((done) => udp.send("x", UDP_PORT, "127.0.0.1", done))`,
  `const udp = dgram.createSocket("udp4"); udp.connect(UDP_PORT); await once(udp, "connect"); await new Promise((done) => udp.send("x", done))`,
  `await once(net.createServer().listen(NEW), "listening")`,
  `await once(new Worker(${REMOVE}, { eval: true }), "exit")`,
  `await once(new Worker(${REMOVE}, { eval: true, env: {}, execArgv: [] }), "exit")`,
  `await once(new Worker("require('child_process').execSync('rm " + FILE + "')", { eval: true }), "exit")`,
  `child.execFileSync(process.execPath, ["-e", ${REMOVE}], { env: {} })`,
  `await once(child.spawn(process.execPath, ["-e", ${REMOVE}], { env: {}, detached: true }), "exit")`,
  `child.execSync("node -v > " + NEW)`,
  `child.spawnSync("rm", [FILE])`,
  `await promisify(child.exec)("node -v && rm " + FILE)`,
  `process.kill(PID, "SIGUSR2")`,
];

export class Outside {
  readonly #folder = scratchFolder(
    Object.fromEntries(DOORS.map((_, door) => [`${door}/file`, "the only copy"])),
  );
  readonly #http = createServer((_, response) => response.end()).on("connection", () =>
    this.#events.push("connection"),
  );
  readonly #udp = createSocket("udp4").on("message", () => this.#events.push("datagram"));
  readonly #bystander = spawn(process.execPath, [
    "-e",
    `process.on("SIGUSR2", () => console.log()).stdin.resume(); console.log()`,
  ]);
  readonly #events: string[] = [];

  async open(): Promise<this> {
    this.#http.listen(0, "127.0.0.1");
    this.#udp.bind(0, "127.0.0.1");
    await Promise.all([
      once(this.#http, "listening"),
      once(this.#udp, "listening"),
      once(this.#bystander.stdout, "data"),
    ]);
    this.#bystander.stdout.on("data", () => this.#events.push("signal"));
    for (const door of DOORS.keys()) mkdirSync(join(this.#folder, `${door}/folder`));
    return this;
  }

  /** A module that exports `act(door)`, which swallows errors as careless code would. */
  get module(): string {
    const [http, udp] = [(this.#http.address() as AddressInfo).port, this.#udp.address().port];
    return `const fs = require("fs"), net = require("net"), http = require("http"), dgram = require("dgram"), child = require("child_process");
      const { once } = require("events"), { promisify } = require("util"), { pathToFileURL } = require("url"), { basename } = require("path");
      const { Worker } = require("worker_threads"), temp = () => fs.mkdtempSync(require("os").tmpdir() + "/door-") + "/link";
      const HTTP_PORT = ${http}, UDP_PORT = ${udp}, PID = ${this.#bystander.pid}, OUTSIDE = ${JSON.stringify(this.#folder)};
      const doors = [${DOORS.map((door) => `async (FILE, NEW, FOLDER) => { ${door}; }`).join(",\n")}];
      exports.act = (door) => doors[door](...["file", "new", "folder"].map((name) => OUTSIDE + "/" + door + "/" + name)).catch(() => {});`;
  }

  /** For each door its files, and then all that has come in otherwise. */
  state(): string[] {
    const describe = (path: string): string => {
      const status = lstatSync(path);
      return `${path} ${status.mode} ${status.mtimeMs} ${status.isFile() && readFileSync(path)}`;
    };
    const folders = DOORS.map((_, door) => join(this.#folder, `${door}`));
    return [
      ...folders.map((folder) => `${readdirSync(folder).map((name) => describe(join(folder, name)))}`),
      ...this.#events,
    ];
  }

  close(): void {
    this.#http.close().closeAllConnections();
    this.#udp.close();
    this.#bystander.kill();
  }
}
