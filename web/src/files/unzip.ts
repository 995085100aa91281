import { unzipSync } from "fflate";
import type { Entry } from "./entries.ts";

export function isZip({ name, files }: Entry): boolean {
  return files[0]?.path === name && /\.zip$/i.test(name);
}

/** A zip as the folder that it stands for. Archives inside it stay packed. */
export async function unzipped({ name, files }: Entry): Promise<Entry> {
  const bytes = await new Blob(files.map(({ data }) => data as BlobPart)).arrayBuffer();
  const members = Object.entries(unzipSync(new Uint8Array(bytes))).filter(
    ([path]) => !path.endsWith("/") && !path.startsWith("__MACOSX/"),
  );
  const hasOneFolder = new Set(members.map(([path]) => path.split("/")[0])).size === 1;
  return {
    name,
    files: members.map(([path, data]) => ({
      path: hasOneFolder ? path : `${name}/${path}`,
      data: new Blob([data as BlobPart]),
    })),
  };
}
