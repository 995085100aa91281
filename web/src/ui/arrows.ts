/** Lets the up and down arrows move the focus through the matches of `selector` inside the listening element. */
export function arrowsThrough(selector: string): (event: KeyboardEvent) => void {
  return (event) => {
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    const stops = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>(selector)];
    stops[stops.indexOf(event.target as HTMLElement) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
  };
}
