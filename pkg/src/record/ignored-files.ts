// Tells the processes under test which files git ignores, since those often hold secrets and their text is not kept.
import fs from "node:fs";
import { join, posix } from "node:path";
import { gitFiles, gitLine } from "../why/git.ts";
import type { Settings } from "./settings.ts";

/** It lists the files that are not ignored, so that one which the test command generates counts as ignored. */
interface Listing {
  /** The way from the project up to the top of its repository. */
  top: string;
  paths: string[];
}

const listingPath = ({ journalFolder }: Settings): string => join(journalFolder, "git-files.json");

export function listGitFiles(settings: Settings): void {
  const paths = gitFiles(settings.root, "--cached", "--others", "--exclude-standard", "--", ":/");
  // A project that lies in an ignored folder of some repository is not part of it.
  if (!paths?.some((path) => !path.startsWith("../"))) return;
  const listing: Listing = { top: gitLine(settings.root, "rev-parse", "--show-cdup") ?? "", paths };
  fs.writeFileSync(listingPath(settings), JSON.stringify(listing));
}

/** Returns a test of project paths. Installed packages are public, and recorded only on request. */
export function ignoredByGit(settings: Settings): (path: string) => boolean {
  if (!fs.existsSync(listingPath(settings))) return () => false;
  const { top, paths } = JSON.parse(fs.readFileSync(listingPath(settings), "utf8")) as Listing;
  const listed = new Set(paths.map((path) => path.replace(/\/$/, "")));
  // A submodule is listed as one folder.
  const isListed = (path: string): boolean =>
    listed.has(path) || (path.includes("/") && isListed(posix.dirname(path)));
  return (path) => !path.startsWith(`${top}../`) && !path.includes("node_modules/") && !isListed(path);
}
