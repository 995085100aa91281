/** The paths that a name in a source map can stand for. Some tools write a path there, and others a URL. */
export function spellingsOf(name: string): string[] {
  const unescaped = (text: string): string =>
    text.replace(/(%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll("%", ""), "hex").toString());
  return [...new Set([name, unescaped(name), unescaped(name.replace(/[?#].*/, ""))])];
}
