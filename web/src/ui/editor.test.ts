import assert from "node:assert/strict";
import { test } from "node:test";
import { editorUrl } from "./editor.ts";

test("a UNC path keeps its two slashes", () => {
  for (const folder of ["\\\\wsl.localhost\\Ubuntu\\shop", "//wsl.localhost/Ubuntu/shop/"])
    assert.equal(
      editorUrl({ editor: "VS Code", folder }, "a.js", 3),
      "vscode://file//wsl.localhost/Ubuntu/shop/a.js:3",
    );
  assert.equal(editorUrl({ editor: "VS Code", folder: "/" }, "a.js", 3), "vscode://file/a.js:3");
});

test("a link holds the whole path, in which no character has a meaning of its own", () => {
  assert.equal(
    editorUrl({ editor: "VS Code", folder: " /my project/ " }, "src/a#1.js", 6),
    "vscode://file/my%20project/src/a%231.js:6",
  );
  assert.equal(
    editorUrl({ editor: "WebStorm", folder: "C:\\work" }, "a&b.js", 6),
    "webstorm://open?file=C:/work/a%26b.js&line=6",
  );
});

test("there is no link until the path is known in full", () => {
  assert.equal(editorUrl({ editor: "Zed", folder: "~/work" }, "a.js", 1), undefined);
  assert.equal(editorUrl({ editor: "Zed", folder: "" }, "/work/a.js", 1), "zed://file/work/a.js:1");
});
