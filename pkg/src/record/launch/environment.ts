// The environment that makes every Node.js process of the test command load the recorder.
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ANCESTORS_VARIABLE, type Settings, SETTINGS_VARIABLE } from "../settings.ts";

export const shellQuoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/**
 * Scripts such as `NODE_OPTIONS=--experimental-vm-modules jest` overwrite the variable. A `node` early on
 * the PATH puts the preload back, and then runs the `node` that would have run anyway.
 */
function writeNodeShim(folder: string, option: string): void {
  const script = `#!/bin/sh
option=${shellQuoted(option)}
case "$NODE_OPTIONS" in *"$option"*) ;; *) export NODE_OPTIONS="$option $NODE_OPTIONS" ;; esac
folder=${shellQuoted(folder)}
rest="$PATH:"
rest=\${rest##*"$folder":}
node=$(PATH="\${rest%:}" command -v node)
# A version manager's own shim may hand straight back to this one.
if [ -z "$node" ] || [ "$FAULTLENS_SHIM" = $$ ]; then node=${shellQuoted(process.execPath)}; fi
FAULTLENS_SHIM=$$ exec "$node" "$@"
`;
  mkdirSync(folder);
  writeFileSync(join(folder, "node"), script, { mode: 0o755 });
}

export function recordingEnvironment(settings: Settings, preload: string): NodeJS.ProcessEnv {
  const option = `--require "${preload.replace(/["\\]/g, "\\$&")}"`;
  const environment: NodeJS.ProcessEnv = {
    ...process.env,
    NODE_OPTIONS: `${option} ${process.env.NODE_OPTIONS ?? ""}`.trim(),
    [SETTINGS_VARIABLE]: JSON.stringify(settings),
    [ANCESTORS_VARIABLE]: "",
  };
  if (process.platform === "win32") return environment;
  const shims = join(settings.journalFolder, "bin");
  writeNodeShim(shims, option);
  // The project's own tools come last, so that `faultlens record -- mocha` works as it would in a script.
  const PATH = [shims, process.env.PATH, join(settings.root, "node_modules", ".bin")].join(delimiter);
  return { ...environment, PATH };
}
