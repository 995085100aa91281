/** Every shortcut, in one table that both runs them and fills the help sheet. */
import { html, type TemplateResult } from "lit";
import { clearFile, clearSuspect } from "../state/edits.ts";
import { LEVELS } from "../state/options.ts";
import type { Store } from "../state/store.ts";
import { keyOf } from "../ui/key.ts";
import { showsSelection, tabsOf } from "../views/registry.ts";

/** What shortcuts do outside the store. */
export interface Commands {
  show(view: string): void;
  search(): void;
  open(): void;
  save(): void;
  help(): void;
  technique(): void;
}

interface Shortcut {
  /** Values of `KeyboardEvent.key`. */
  keys: string[];
  does: string;
  /** Missing where the focused view handles the key itself. */
  run?(store: Store, commands: Commands, key: string): void;
  /** How the sheet writes the keys, if not as they are. */
  shown?: string[];
}

const SHORTCUTS: Record<string, Shortcut[]> = {
  "Move around": [
    {
      keys: [..."123456789"],
      shown: ["1–9"],
      does: "Go to a view",
      run: (store, commands, key) => commands.show(tabsOf(store)[Number(key) - 1]?.id ?? store.state.view),
    },
    {
      keys: ["j", "k"],
      does: "Next or previous suspect",
      run: (store, _, key) => store.step(key === "j" ? 1 : -1),
    },
    { keys: ["↑", "↓", "←", "→"], does: "Move within a view" },
    { keys: ["Enter"], does: "Open what is selected" },
    { keys: ["/"], does: "Search", run: (_, commands) => commands.search() },
    {
      keys: ["w"],
      does: "Show or hide the Why panel",
      run: (store) => store.set({ whyOpen: !store.state.whyOpen }),
    },
  ],
  "Narrow it down": [
    { keys: ["c"], does: "Next cause", run: nextCause },
    { keys: ["t"], does: "Choose a technique", run: (_, commands) => commands.technique() },
    { keys: ["l"], does: "Functions, statements or files", run: nextLevel },
    { keys: ["x"], does: "Not the bug", run: (store) => notTheBug(store, "suspect") },
    { keys: ["X"], does: "Not this file", run: (store) => notTheBug(store, "file") },
    {
      keys: ["u", "U"],
      does: "Undo or redo (also Ctrl+Z)",
      run: (store, _, key) => (key === "u" ? store.undo() : store.redo()),
    },
  ],
  "In the Tests view": [
    { keys: ["a"], does: "Set aside or restore" },
    { keys: ["p"], does: "Flip between passed and failed" },
    { keys: ["f"], does: "Focus on this failure" },
  ],
  "In the Code view": [{ keys: ["[", "]"], does: "Step back or forward in the test" }],
  "In the Trace view": [{ keys: ["n", "N"], does: "Next or previous parting, or match" }],
  "In the Graph view": [
    { keys: ["+", "-", "0"], does: "Zoom in, out, or to fit" },
    { keys: ["[", "]"], does: "Previous or next step" },
  ],
  "In the Map view": [{ keys: ["Backspace"], does: "Zoom out" }],
  "Files and more": [
    { keys: ["o"], does: "Open files", run: (_, commands) => commands.open() },
    { keys: ["s"], does: "Save or export", run: (_, commands) => commands.save() },
    { keys: ["d"], does: "Light or dark", run: toggleTheme },
    { keys: ["?"], does: "This sheet", run: (_, commands) => commands.help() },
  ],
};

/** Whether the key was a shortcut. */
export function runShortcut(event: KeyboardEvent, store: Store, commands: Commands): boolean {
  const key = keyOf(event);
  const shortcut = Object.values(SHORTCUTS)
    .flat()
    .find(({ keys, run }) => run && keys.includes(key));
  if (key === "Escape" && store.state.loading) store.loader.cancel();
  // A key that is held down would rule out one suspect after another.
  if (!event.repeat || key.toLowerCase() !== "x") shortcut?.run?.(store, commands, key);
  return shortcut !== undefined;
}

export function toggleTheme(store: Store): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const { theme } = store.state;
  store.set({
    theme: theme === "auto" || theme === system ? (system === "dark" ? "light" : "dark") : "auto",
  });
}

export function notTheBug(store: Store, scope: "suspect" | "file"): void {
  const { selected, snapshot } = store;
  if (!selected || !snapshot?.ranked || !showsSelection(store)) return;
  store.edit(
    scope === "file" ? clearFile(selected.file ?? "") : clearSuspect(selected, snapshot.ranked.level),
  );
}

function nextCause(store: Store): void {
  const { groups = [], cause } = store.snapshot ?? {};
  if (groups.length > 1) store.showCause(((cause?.group?.group ?? 0) % groups.length) + 1);
}

function nextLevel(store: Store): void {
  const levels = LEVELS.filter((level) => store.snapshot?.session.hasLevel(level));
  store.setOptions({
    level: levels[(levels.indexOf(store.state.options.level ?? "function") + 1) % levels.length],
  });
}

export function shortcutSheet(): TemplateResult[] {
  const entry = ({ keys, shown = keys, does }: Shortcut): TemplateResult =>
    html`<dt>${does}</dt>
      <dd>${shown.map((key) => html`<kbd>${key}</kbd>`)}</dd>`;
  return Object.entries(SHORTCUTS).map(
    ([title, shortcuts]) =>
      html`<section>
        <h3>${title}</h3>
        <dl>${shortcuts.map(entry)}</dl>
      </section>`,
  );
}
