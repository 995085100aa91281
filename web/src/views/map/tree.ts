import type { Level } from "../../../../pkg/generated/engine.js";
import type { Suspect } from "../../state/snapshot.ts";
import { baseName, isAnonymous, location } from "../../ui/format.ts";

/** A folder, a file or a ranked element. */
export interface Branch {
  name: string;
  /** Of a folder or file. The root's is empty. */
  path: string;
  children: Branch[];
  /** The most suspicious element in it; for a leaf, itself. */
  best: Suspect;
}

/** Folders, files and their elements. `suspects` are best first. */
export function treeOf(suspects: Suspect[], level: Level): Branch | undefined {
  const branches = new Map<string, Branch>();
  const branchAt = (path: string, best: Suspect): Branch => {
    let branch = branches.get(path);
    if (!branch) {
      branches.set(path, (branch = { name: baseName(path), path, children: [], best }));
      if (path) branchAt(parentOf(path), best).children.push(branch);
    }
    return branch;
  };
  for (const best of suspects) {
    const path = best.file ?? "";
    const unnamed = level === "statement" || isAnonymous(best.name);
    const name =
      unnamed && best.line
        ? location({ ...best, file: "" })
        : level === "file"
          ? baseName(best.name)
          : best.name;
    branchAt(level === "file" ? parentOf(path) : path, best).children.push({
      name,
      path,
      children: [],
      best,
    });
  }
  return branches.get("");
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** The branch with this path or, if it is gone, the nearest above it. */
export function descend(branch: Branch, path: string): Branch {
  const next = branch.children.find(
    (child) => child.children.length > 0 && `${path}/`.startsWith(`${child.path}/`),
  );
  return next ? descend(next, path) : branch;
}

/** Joins a chain of folders that each hold only the next, which would otherwise be a stack of headings. */
export function shortened(branch: Branch): Branch {
  const [only] = branch.children;
  if (branch.children.length !== 1 || !only?.children.length) return branch;
  return shortened({ ...only, name: `${branch.name}/${only.name}` });
}
