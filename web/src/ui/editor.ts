/** Links that open a line in the user's editor. A run's paths are relative, so the user names the project's folder. */

export const EDITORS = {
  "VS Code": (path: string, line: number) => `vscode://file${path}:${line}`,
  Cursor: (path: string, line: number) => `cursor://file${path}:${line}`,
  Zed: (path: string, line: number) => `zed://file${path}:${line}`,
  WebStorm: (path: string, line: number) =>
    `webstorm://open?file=${path.replace(/^\/(?=\w:)/, "")}&line=${line}`,
};

export interface EditorChoice {
  editor: keyof typeof EDITORS;
  /** Where the project is on the user's computer. */
  folder: string;
}

const ABSOLUTE = /^([\\/]|[a-z]:[\\/])/i;

/** Nothing, until the file's full path is known. */
export function editorUrl({ editor, folder }: EditorChoice, file: string, line: number): string | undefined {
  const full = ABSOLUTE.test(file) ? file : `${folder.trim().replace(/^[\\/]$/, "")}/${file}`;
  if (!ABSOLUTE.test(file) && !ABSOLUTE.test(folder.trim())) return undefined;
  const parts = full.split(/[\\/]/).filter(Boolean);
  const encoded = parts.map((part) => (/^[a-z]:$/i.test(part) ? part : encodeURIComponent(part)));
  // A UNC path, such as a WSL folder's, starts with its host after two slashes.
  const start = /^[\\/]{2}/.test(full) ? "//" : "/";
  return EDITORS[editor](`${start}${encoded.join("/")}`, line);
}

let storage: Pick<Storage, "getItem" | "setItem"> | undefined;
const choices = new Map<string, EditorChoice>();

/** Only the standalone page keeps choices between visits. The element leaves its host's storage alone. */
export function keepEditorChoicesIn(given: typeof storage): void {
  storage = given;
}

export function editorChoice(project: string): EditorChoice {
  const editor = Object.keys(EDITORS).find((name) => name === storage?.getItem("faultlens editor"));
  return (
    choices.get(project) ?? {
      editor: (editor ?? "VS Code") as EditorChoice["editor"],
      folder: storage?.getItem(`faultlens folder of ${project}`) ?? "",
    }
  );
}

export function chooseEditor(project: string, choice: EditorChoice): void {
  choices.set(project, choice);
  storage?.setItem("faultlens editor", choice.editor);
  storage?.setItem(`faultlens folder of ${project}`, choice.folder);
}
