import { DEFAULTS } from "../attributes.ts";
import type { FaultlensViewer } from "../viewer.ts";

const MIRRORED = Object.keys(DEFAULTS);
/** These need no mention at their defaults. The others do, since a run may be saved with another value. */
const IMPLIED = ["view=ranking", "theme=auto"];
/** A hash reads `+` as a space. Between two operands of a formula, it can only have meant plus. */
const LOST_PLUS = /(?<=[\d)²]|\b[en][fp])\s+(?=[\w(.])/gi;

export function hashParameters(): URLSearchParams {
  return new URLSearchParams(location.hash.slice(1));
}

/** Makes the hash and the viewer follow each other, so that a view can be linked to and survives a reload. */
export function keepInHash(viewer: FaultlensViewer): void {
  const read = (): void => {
    for (const name of MIRRORED) {
      const written = hashParameters().get(name);
      const value = name === "technique" ? written?.replace(LOST_PLUS, "+") : written;
      if (!value) viewer.removeAttribute(name);
      else if (value !== viewer.getAttribute(name)) viewer.setAttribute(name, value);
    }
  };
  const write = (): void => {
    const parameters = hashParameters();
    const leavesStudy = parameters.get("view") === "study" && viewer.view !== "study";
    for (const name of MIRRORED) {
      const value = viewer.getAttribute(name);
      parameters.delete(name);
      if (value && !IMPLIED.includes(`${name}=${value}`)) parameters.set(name, value);
    }
    const hash = `${parameters}`.replace(/%2F|%3A/g, decodeURIComponent);
    // Back then leads from a bug to the study that it was opened from.
    history[leavesStudy ? "pushState" : "replaceState"](
      null,
      "",
      hash ? `#${hash}` : location.pathname + location.search,
    );
  };
  read();
  addEventListener("hashchange", read);
  new MutationObserver(write).observe(viewer, { attributeFilter: MIRRORED });
}
