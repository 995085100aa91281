/** Usage: main.ts [NAME [ARGUMENT...]]. Runs NAME.bench.ts; by default, the one that compares us with the rivals. */
import { readdirSync } from "node:fs";

const SUFFIX = ".bench.ts";
const names = readdirSync(new URL(".", import.meta.url))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));

const [name = "reading"] = process.argv.splice(2, 1);
if (!names.includes(name))
  throw new Error(`There is no benchmark "${name}". There are: ${names.join(", ")}.`);
await import(`./${name}${SUFFIX}`);
