/** What the site's pages share. */
import type { BugResult, CatalogEntry, Class, Level, Table, TestInfo } from "../../generated/engine.js";
import { type Content, type Html, markup } from "./html.ts";

/** A bug of the catalogue, with what became of its coverage. */
export interface SiteBug extends CatalogEntry {
  /** Its name as part of a path. */
  slug: string;
  hasRun: boolean;
  /** The tests that count as failing in its run. */
  failures: TestInfo[];
  result?: BugResult;
  /** Why its coverage was given in vain. */
  skipped?: string;
}

export interface Site {
  title: string;
  bugs: SiteBug[];
  /** The technique whose ranks the list shows, if any bug was ranked. */
  technique?: string;
  level: Level;
  tables: Table[];
}

interface Page {
  /** What precedes the site's title in the browser's tab. */
  name?: string;
  /** The way from the page to the site's root. */
  root?: string;
  current?: "index.html" | "study.html";
  main: Content;
}

/** Safe on every file system and in a URL, and different for different names. */
export function slugOf(bug: string): string {
  return bug.replace(
    /^\.|[^\w.-]/g,
    (character) => `~${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function page(site: Site, { name, root = "", current, main }: Page): string {
  const link = (file: string, text: string): Html =>
    markup`<a href="${root}${file}" aria-current="${file === current ? "page" : "false"}">${text}</a>`;
  return markup`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta name="generator" content="faultlens">
      <title>${name && `${name} · `}${site.title}</title>
      <link rel="icon" href="data:,">
      <link rel="stylesheet" href="${root}site.css">
    </head>
    <body>
      <header class="masthead">
        <strong>${site.title}</strong>
        <nav aria-label="Site">${link("index.html", "Bugs")}${site.tables.length > 0 && link("study.html", "Study")}</nav>
      </header>
      ${main}
    </body>
    </html>
  `.source;
}

/** The classes that have no subclass among these. */
export function narrowest(classes: Class[]): Class[] {
  return classes.filter(({ code }) => !classes.some((other) => other.code.startsWith(`${code}-`)));
}
