import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";

/**
 * A patch for `git apply`. It has no `diff --git` line, so git takes its paths as relative to the working
 * directory, and it also applies in a project that is one folder of a repository.
 */
export function patchOf(files: { file: string; before: string; after: string }[]): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return files
    .map(({ file, before, after }) =>
      createTwoFilesPatch(`a/${file}`, `b/${file}`, before, after, undefined, undefined, options),
    )
    .join("");
}
