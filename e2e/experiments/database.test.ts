/** `why` on a project with a development database: PostgreSQL on loopback, through its usual driver. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { PGlite } from "@electric-sql/pglite";
import { PGLiteSocketServer } from "@electric-sql/pglite-socket";
import { project, RUNNERS, testFile } from "../record/project.ts";
import { why } from "./why.ts";

test("the rows are untouched by default, and with --allow the repair is found", async (t) => {
  const database = await PGlite.create();
  const server = new PGLiteSocketServer({ db: database, host: "127.0.0.1", port: 0, maxConnections: 20 });
  await server.start();
  t.after(() => server.stop().then(() => database.close()));
  await database.exec(
    "CREATE TABLE users (id serial, name text); INSERT INTO users (name) SELECT 'customer' FROM generate_series(1, 100)",
  );
  const rows = async (): Promise<unknown[]> => (await database.query("SELECT * FROM users ORDER BY id")).rows;
  const before = await rows();

  const address = server.getServerConn();
  const folder = project({
    "src/lib.js": `exports.remove = async (db, id) => {
      const { rowCount } = await db.query(id ? "DELETE FROM users WHERE id = " + id : "DELETE FROM users");
      return rowCount > 1;
    };`,
    "test/users.test.js": testFile(
      "mocha",
      `const db = new (require("pg").Client)("postgres://postgres@${address}/postgres");
      describe("remove", () => {
        before(() => db.connect());
        after(() => db.end());
        it("says that there was such a user", async () => {
          const { rows } = await db.query("INSERT INTO users (name) VALUES ('tester') RETURNING id");
          assert.equal(await lib.remove(db, rows[0].id), true);
        });
        it("says that there was none", async () => assert.equal(await lib.remove(db, -1), false));
      });`,
    ),
  });

  const guarded = await why(folder, RUNNERS.mocha, "--no-since");
  assert.deepEqual(await rows(), before);
  assert.deepEqual(guarded.experiments.trials, []);
  assert.match(guarded.answer.notes.join(), new RegExp(`connects to ${address}.*--allow ${address}`));

  const { suspects } = await why(folder, RUNNERS.mocha, "--no-since", "--allow", address);
  assert.match(suspects[0]!.repair!.diff, /rowCount >= 1/);
});
