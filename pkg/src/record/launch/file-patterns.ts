// Turns --include and --exclude into patterns that the processes under test can match without a library.
import { isAbsolute } from "node:path";
import picomatch from "picomatch";
import { type FilePatterns, INSIDE_PROJECT, projectPath } from "../settings.ts";

const NOT_BY_DEFAULT = [
  "**/{node_modules,bower_components,.yarn}/**",
  "**/{test,tests,__tests__,__mocks__,__fixtures__}/**",
  "{spec,specs}/**",
  "**/*.{test,spec}.*",
  "**/{test,tests,setupTests}.*",
  "*.{config,setup}.*",
  "**/{jest,vite,vitest,babel}.{config,setup,workspace}.*",
  "**/.{*rc,pnp}.*",
];

const toPattern = (glob: string): string => picomatch.makeRe(glob, { dot: true }).source;

/** As in the rest of the command line, a folder stands for all that is in it, and a bare name for any depth. */
function patternsOf(glob: string): string[] {
  return (glob.includes("/") ? [glob] : [glob, `**/${glob}`]).flatMap((g) => [g, `${g}/**`]).map(toPattern);
}

export function filePatterns(root: string, include: string[], exclude: string[]): FilePatterns {
  const tidy = (glob: string): string =>
    (isAbsolute(glob) ? projectPath(root, glob) : glob).replace(/^\.\/|\/$/g, "").replace(/^\.?$/, "**");
  const included = include.map(tidy);
  // Naming something that is left out by default, such as node_modules/x, overrides the default.
  const namesDefault = picomatch(NOT_BY_DEFAULT, { dot: true });
  return {
    include: included.length > 0 ? included.flatMap(patternsOf) : [INSIDE_PROJECT],
    insist: included.filter((glob) => namesDefault(glob)).flatMap(patternsOf),
    exclude: exclude.map(tidy).flatMap(patternsOf),
    // A leading ** doesn't match "..", which --include may reach through.
    notByDefault: NOT_BY_DEFAULT.map((glob) => toPattern(glob).replace("^", String.raw`^(?:\.\./)*`)),
  };
}
