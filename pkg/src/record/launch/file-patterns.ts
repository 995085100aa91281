// Turns --include and --exclude into patterns that the processes under test can match without a library.
import path from "node:path";
import picomatch from "picomatch";
import { scriptExtensions, testCodeGlobs } from "../../node/rules.ts";
import { type FilePatterns, INSIDE_PROJECT, projectPath } from "../settings.ts";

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

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** How picomatch keeps wildcards from matching "..", with which paths to a workspace's other packages start. */
const NOT_DOTS = /\(\?!(\(\?:\^\|\\\/\))?\\\.\{1,2\}\(\?:\\\/\|\$\)\)/g;

function wholePathPattern(glob: string): string {
  // Picomatch takes these signs as a regular expression would, and a single choice in braces as text.
  const plain = glob.replace(/[()+|]/g, "[$&]").replace(/\{([^,{}]*)\}/g, "$1");
  const options = { dot: true, nonegate: true, posix: true, literalBrackets: false, strictSlashes: true };
  return picomatch.makeRe(plain, options).source.replace(NOT_DOTS, "");
}

/** The engine's rule, in crate/src/source/globs.rs. A test holds the two against each other. */
export function globPattern(text: string): string {
  const trimmed = text.replaceAll("\\", "/").replace(/\/+$/, "");
  const glob = trimmed.replace(/^(\.\/)*\/*/, "");
  const anchored = trimmed.includes("/") ? glob : `**/${glob}`;
  // A path such as pages/[id].js matches itself.
  return [`^${escaped(glob)}$`, ...[anchored, `${anchored}/**`].filter(Boolean).map(wholePathPattern)].join(
    "|",
  );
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
  const notByDefault = [...testCodeGlobs().map(wholePathPattern), ...TOOLS.map(globPattern)];
  // Naming something that is left out by default, such as node_modules/x, overrides the default.
  const namesDefault = (glob: string): boolean => {
    const name = glob.replaceAll("\\", "/").replace(/^\.?\//, "");
    return notByDefault.some((source) => [name, `${name}/x`].some((text) => new RegExp(source).test(text)));
  };
  return {
    script: String.raw`(\.(${scriptExtensions().join("|")})|[\\/][^.\\/]+)$`,
    own: [INSIDE_PROJECT, ...siblings.map((folder) => siblingPattern(root, folder))],
    include: included.map(globPattern),
    reach: included.filter((glob) => /^(\.\/)?\.\.([\\/]|$)/.test(glob)).map(globPattern),
    insist: included.filter(namesDefault).map(globPattern),
    exclude: exclude.map((glob) => globPattern(relativeGlob(root, glob))),
    notByDefault,
  };
}
