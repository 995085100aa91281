// Environment variables for a new process, by the rules of its platform.

/** NODE_OPTIONS takes double quotes on every platform, and within them a backslash escapes. */
export const requireOption = (file: string): string => `--require "${file.replace(/["\\]/g, "\\$&")}"`;

export class Variables {
  readonly #isWindows: boolean;

  constructor(
    readonly values: NodeJS.ProcessEnv,
    platform = process.platform,
  ) {
    this.#isWindows = platform === "win32";
  }

  get(name: string): string | undefined {
    return this.values[this.#spellings(name).at(-1) ?? name];
  }

  set(name: string, value: string | undefined): void {
    const spellings = this.#spellings(name);
    for (const spelling of spellings) Reflect.deleteProperty(this.values, spelling);
    if (value !== undefined) this.values[spellings[0] ?? name] = value;
  }

  get path(): string[] {
    return this.get("PATH")?.split(this.#delimiter) ?? [];
  }

  set path(folders: string[]) {
    this.set("PATH", folders.join(this.#delimiter));
  }

  get #delimiter(): string {
    return this.#isWindows ? ";" : ":";
  }

  /** Windows ignores case and usually writes `Path`. Given two spellings, Node.js passes on only one. */
  #spellings(name: string): string[] {
    return Object.keys(this.values).filter((key) => (this.#isWindows ? key.toUpperCase() : key) === name);
  }
}
