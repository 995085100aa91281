// Turns --include and --exclude into patterns that the processes under test can match without a library.
import path from "node:path";
import { type FilePatterns, INSIDE_PROJECT, projectPath } from "../settings.ts";
import { escaped, globPattern } from "./glob.ts";

const TEST_CODE = [
  "**/{test,tests,__tests__,__mocks__,__fixtures__}/*",
  "**/{,_,__}test{,s,ing}{-,_,}{helper,util,Helper,Util}{,s}{,__}/*",
  "/{spec,specs}/*",
  "*.{test,spec}.*",
  "{test,tests,setupTests}.*",
];

const TOOLS = [
  "{node_modules,bower_components,.yarn}",
  "/*.{config,setup}.*",
  "{jest,vite,vitest,babel}.{config,setup,workspace}.*",
  ".{*rc,pnp}.*",
];

export interface CodeChoice {
  include?: string[];
  exclude?: string[];
}

/** A full path into the project is made relative. Any other leading slash stands for the project's folder. */
export function relativeGlob(root: string, glob: string, paths = path): string {
  const isFullPath = paths.isAbsolute(glob) && (/^\w:/.test(glob) || glob.startsWith(paths.dirname(root)));
  const relative = isFullPath ? `./${paths.relative(root, glob)}` : glob;
  return /^\.[\\/]?$/.test(relative) ? "**" : relative;
}

/** Matches the project paths within a folder outside the project, or around it. */
function siblingPattern(root: string, folder: string): string {
  const prefix = projectPath(root, folder);
  if (!/^(\.\.\/?)*$/.test(prefix)) return `^${escaped(prefix)}/`;
  return String.raw`^(?:\.\./){0,${prefix ? prefix.split("/").length : 0}}(?!\.\./)`;
}

export function filePatterns(
  root: string,
  siblings: string[],
  { include = [], exclude = [] }: CodeChoice,
): FilePatterns {
  const included = include.map((glob) => relativeGlob(root, glob));
  const notByDefault = [...TEST_CODE, ...TOOLS].map(globPattern);
  // Naming something that is left out by default, such as node_modules/x, overrides the default.
  const isLeftOut = (name: string): boolean =>
    notByDefault.some((source) => new RegExp(source, "u").test(name));
  const namesDefault = (glob: string): boolean =>
    isLeftOut(`${glob.replaceAll("\\", "/").replace(/^\.?\//, "")}/x`);
  return {
    own: [INSIDE_PROJECT, ...siblings.map((folder) => siblingPattern(root, folder))],
    include: included.map(globPattern),
    reach: included.filter((glob) => /^(\.\/)?\.\.([\\/]|$)/.test(glob)).map(globPattern),
    insist: included.filter(namesDefault).map(globPattern),
    exclude: exclude.map((glob) => globPattern(relativeGlob(root, glob))),
    notByDefault,
  };
}
