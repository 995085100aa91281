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
    // Projects under test come in every module system and use their runner's globals.
    files: ["e2e/projects/**"],
    languageOptions: { globals: { ...globals.mocha, ...globals.jest } },
    rules: { "@typescript-eslint/no-require-imports": "off" },
  },
  { files: ["**/*.test.ts", "e2e/**"], rules: { "@typescript-eslint/no-non-null-assertion": "off" } },
);
