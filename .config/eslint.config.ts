import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["**/target/", "pkg/dist/", "pkg/generated/"]),
  js.configs.recommended,
  typescript.configs.strict,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["{pkg,web}/src/**/*.ts", "pkg/scripts/**/*.ts"],
    ignores: ["**/*.test.ts"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    // The recorder's runtime must be able to run in a browser.
    files: ["pkg/src/record/runtime/*.ts"],
    ignores: ["**/*.test.ts"],
    rules: {
      "no-restricted-imports": ["error", { patterns: ["node:*", "../*/*", "../settings.ts"] }],
      "no-restricted-globals": ["error", "process", "Buffer"],
    },
  },
  {
    // Projects under test come in every module system and use their runner's globals.
    files: ["e2e/projects/**"],
    languageOptions: { globals: { ...globals.mocha, ...globals.jest } },
    rules: { "@typescript-eslint/no-require-imports": "off" },
  },
  { files: ["**/*.test.ts", "e2e/**"], rules: { "@typescript-eslint/no-non-null-assertion": "off" } },
);
