/** The key as shortcuts name it, or nothing for a combination that belongs to the browser. */
export function keyOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  if (!ctrlKey && !metaKey && !altKey) return key;
  return key.toLowerCase() === "z" && !altKey ? (shiftKey ? "U" : "u") : "";
}
