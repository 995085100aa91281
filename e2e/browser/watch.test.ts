/** The page of a real `faultlens why --watch --open`. */
import { on } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { environment, startFaultlens } from "../record/project.ts";
import { useBrowser } from "../support/viewer.ts";
import { edit, shop } from "../why/shop.ts";

const open = useBrowser();
/** With these, Linux opens no browser of its own. */
Object.assign(environment, {
  BROWSER: "true",
  DISPLAY: "",
  WAYLAND_DISPLAY: "",
  XDG_CURRENT_DESKTOP: "X-Generic",
});

test(
  "the page says when an edit keeps the tests from running or from ending",
  { skip: process.platform !== "linux" },
  async (t) => {
    const folder = shop();
    const { child, finished } = startFaultlens(folder, ["why", "--watch", "--open", "--budget=0"]);
    try {
      let url: string | undefined;
      for await (const [line] of on(createInterface(child.stderr), "line"))
        if ((url = /http:\S+/.exec(line)?.[0])) break;
      child.stderr.resume();
      const viewer = await open(t, url);
      await viewer.shows(".totals", "0 failing 4 passing");

      edit(folder, "src/discount.js", "return 0;", "return (0;");
      await viewer.shows(":is([role=alert],.error)", /failed to run|Unexpected token/);
      edit(folder, "src/discount.js", "return (0;", "for (;;);");
      await viewer.shows(".watch", "Running the tests.");
      edit(folder, "src/discount.js", "for (;;);", "return 0.5;");
      await viewer.shows("fl-failures .name", "charges a few in full");
      await viewer.lists(".watch", []);
      await viewer.page.goto("about:blank");
    } finally {
      child.kill("SIGINT");
      await finished;
    }
  },
);
