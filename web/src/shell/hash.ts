import type { FaultlensViewer } from "../viewer.ts";

/** The viewer's attributes that the URL's hash mirrors, with the value that needs no mention. */
const MIRRORED = { src: "", view: "ranking", technique: "", level: "function", theme: "auto" };

/** Makes the hash and the viewer follow each other, so that a view can be linked to and survives a reload. */
export function keepInHash(viewer: FaultlensViewer): void {
  const read = (): void => {
    const parameters = new URLSearchParams(location.hash.slice(1));
    for (const [name, usual] of Object.entries(MIRRORED)) {
      const value = parameters.get(name) ?? usual;
      if (value !== (viewer.getAttribute(name) ?? usual)) viewer.setAttribute(name, value);
    }
  };
  const write = (): void => {
    const parameters = new URLSearchParams();
    for (const [name, usual] of Object.entries(MIRRORED)) {
      const value = viewer.getAttribute(name);
      if (value && value !== usual) parameters.set(name, value);
    }
    history.replaceState(
      null,
      "",
      parameters.size > 0 ? `#${parameters}` : location.pathname + location.search,
    );
  };
  read();
  addEventListener("hashchange", read);
  new MutationObserver(write).observe(viewer, { attributeFilter: Object.keys(MIRRORED) });
}
