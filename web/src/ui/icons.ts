import { html, type TemplateResult } from "lit";

/** Stroked paths on a 16 by 16 grid. */
const PATHS = {
  aside: "M3.5 8h9",
  back: "M10 3.5 5.5 8l4.5 4.5",
  check: "m3 8.5 3.2 3.2L13 4.8",
  cleared: "M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0ZM3.8 3.8l8.4 8.4",
  code: "M5 4.5 1.5 8 5 11.5m6-7L14.5 8 11 11.5",
  copy: "M5.5 5.5h8v8h-8zm-3 5v-8h8",
  cross: "m4 4 8 8m0-8-8 8",
  down: "m4 6 4 4 4-4",
  download: "M8 2v8M4.5 7 8 10.5 11.5 7M2.5 13.5h11",
  external: "M9.5 2.5h4v4m0-4L7.5 8.5M12 9.5v4H2.5V4h4",
  file: "M3.5 1.8h5.5l3.5 3.7v8.7h-9zM9 2v3.5h3.3",
  fit: "M2.5 6V2.5H6m4 0h3.5V6m0 4v3.5H10m-4 0H2.5V10",
  flip: "M2.5 5h10L10 2.5M13.5 11h-10L6 13.5",
  focus: "M13 8A5 5 0 1 1 3 8a5 5 0 0 1 10 0ZM8 1v3.5m0 7V15M1 8h3.5m7 0H15",
  folder: "M1.8 3h4.4l1.5 2h6.5v8H1.8z",
  forward: "m6 3.5 4.5 4.5L6 12.5",
  help: "M14.5 8a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0ZM6.2 6.3C6.3 4 9.8 4.1 9.8 6.3 9.8 7.7 8 7.7 8 9.2m0 2.2v.1",
  info: "M14.5 8a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0ZM8 7.5V11m0-6v.1",
  options: "M2 4.5h6m3 0h3m-12 7h3m3 0h6M9.5 2.5v4m-3 3v4",
  panel: "M2 3h12v10H2zm8 0v10",
  plus: "M3.5 8h9M8 3.5v9",
  redo: "m10.5 2.5 3 3-3 3m3-3h-7a3.75 3.75 0 0 0 0 7.5H9",
  theme: "M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0ZM8 2v12m2-11.5v11m2-9.8v8.6",
  undo: "m5.5 2.5-3 3 3 3m-3-3h7a3.75 3.75 0 0 1 0 7.5H7",
  up: "m4 10 4-4 4 4",
  warning: "M8 2 1.5 13.5h13zm0 4.5v3m0 2v.1",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}

/** A button that shows only an icon. */
export function iconButton(
  name: IconName,
  label: string,
  press: () => void,
  disabled = false,
): TemplateResult {
  return html`<button
    class="button quiet"
    aria-label=${label}
    title=${label}
    ?disabled=${disabled}
    @click=${press}
  >
    ${icon(name)}
  </button>`;
}

/** A lens over a fault line. */
export function logo(size: number): TemplateResult {
  return html`<svg
    width=${size}
    height=${size}
    viewBox="0 0 24 24"
    fill="none"
    stroke-linecap="round"
    stroke-linejoin="round"
    aria-hidden="true"
  >
    <path
      d="M18.5 10.5a8 8 0 1 1-16 0 8 8 0 0 1 16 0Zm-2.2 5.8 5.2 5.2"
      stroke="currentColor"
      stroke-width="2.2"
    />
    <path d="m11.8 5.8-3.3 4.7h4l-3.3 4.7" stroke="#e8562f" stroke-width="1.9" />
  </svg>`;
}
