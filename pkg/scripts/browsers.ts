/** Finds the browsers that the tests drive, and installs missing ones with the system's package manager. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { outputOf, run } from "./shell.ts";

export type BrowserName = "chromium" | "firefox";

interface Browser {
  variable: string;
  /** Names on PATH, or full paths. */
  candidates: string[];
  debianPackage: string;
}

export const BROWSERS: Record<BrowserName, Browser> = {
  chromium: {
    variable: "FAULTLENS_CHROMIUM",
    candidates: [
      "chromium",
      "chromium-browser",
      "google-chrome",
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      "C:/Program Files/Google/Chrome/Application/chrome.exe",
    ],
    debianPackage: "chromium",
  },
  firefox: {
    variable: "FAULTLENS_FIREFOX",
    candidates: [
      "firefox",
      "firefox-esr",
      "/Applications/Firefox.app/Contents/MacOS/firefox",
      "C:/Program Files/Mozilla Firefox/firefox.exe",
    ],
    debianPackage: "firefox-esr",
  },
};

/** Installs the browsers that are missing, or fails saying how to. */
export function ensureBrowsers(): void {
  const missing = Object.values(BROWSERS).filter((browser) => !find(browser));
  if (missing.length > 0 && outputOf("apt-get", ["--version"])) {
    asRoot(["apt-get", "update", "-qq"]);
    asRoot([
      "apt-get",
      "install",
      "-qq",
      "--no-install-recommends",
      ...missing.map((browser) => browser.debianPackage),
    ]);
  }
  missing.forEach(executableOf);
}

export function executableOf(browser: Browser): string {
  const executable = find(browser);
  if (executable) return executable;
  throw new Error(`Install ${browser.debianPackage}, or set ${browser.variable} to its executable.`);
}

function find({ variable, candidates }: Browser): string | undefined {
  const folders = ["", ...(process.env.PATH ?? "").split(delimiter)];
  const paths = candidates.flatMap((candidate) => folders.map((folder) => join(folder, candidate)));
  return process.env[variable] ?? paths.find((path) => existsSync(path));
}

function asRoot(command: string[]): void {
  const unattended = ["DEBIAN_FRONTEND=noninteractive", ...command];
  run(process.getuid?.() === 0 ? "env" : "sudo", unattended, { stdio: "inherit" });
}
