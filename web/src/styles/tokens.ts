import { css } from "lit";

/**
 * The design tokens. An outermost element declares them, and everything inside it inherits them.
 * Failing is vermilion and passing is blue, a pair that stays apart under every common colour blindness,
 * and the suspicion ramp is monotonic in lightness.
 */
export const tokens = css`
  :host {
    color-scheme: light dark;

    --surface: light-dark(#ffffff, #16181d);
    --surface-sunken: light-dark(#f6f7f9, #101216);
    --surface-raised: light-dark(#ffffff, #20232b);
    --hover: light-dark(rgb(30 50 90 / 6%), rgb(190 205 255 / 8%));
    --line: light-dark(#e3e6eb, #2a2e37);
    --line-strong: light-dark(#c6ccd6, #434a57);

    --text: light-dark(#1a1e26, #e6e9ef);
    --text-muted: light-dark(#586172, #9ea7b7);

    --accent: light-dark(#4745c9, #a5a8ff);
    --accent-soft: light-dark(#eeeefd, #262848);
    --on-accent: light-dark(#ffffff, #14152e);

    --fail: light-dark(#b92f14, #ff8f73);
    --fail-soft: light-dark(#fdeeea, #3a201b);
    --pass: light-dark(#0b66a8, #6cb8f0);
    --pass-soft: light-dark(#e8f3fb, #162b3c);
    --warn: light-dark(#7d5200, #f0c05a);
    --warn-soft: light-dark(#fdf5df, #2f2814);
    --added: light-dark(#17703a, #7fd99a);
    --added-soft: light-dark(#e9f7ed, #17301f);
    --mark: light-dark(#fbe3a3, #5a4618);
    --fault: light-dark(#8a2387, #f0a3ec);
    --fault-soft: light-dark(#faeafa, #381f38);

    --heat-none: light-dark(#e9ecf0, #262a32);
    --heat-low: light-dark(#fbe9b7, #4a3d2c);
    --heat-mid: light-dark(#f5a54a, #b8662b);
    --heat-high: light-dark(#c9302c, #ff9d5c);

    --font: -apple-system, "Segoe UI", Inter, Roboto, "Helvetica Neue", Arial, sans-serif;
    --mono: ui-monospace, "SF Mono", "Cascadia Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
    --radius: 6px;
    --shadow: 0 1px 2px rgb(0 0 0 / 8%), 0 8px 28px light-dark(rgb(20 25 40 / 14%), rgb(0 0 0 / 55%));

    font: 13px / 1.45 var(--font);
    color: var(--text);
    background: var(--surface);
  }

  :host([theme="light"]) {
    color-scheme: light;
  }

  :host([theme="dark"]) {
    color-scheme: dark;
  }
`;

/** The CSS colour for a suspicion between 0 and 1. */
export function heatColour(heat: number): string {
  if (heat <= 0) return "var(--heat-none)";
  // Scores often fall steeply after the first few, and the runners-up should still stand out.
  const warmth = heat ** 0.6;
  const [from, to, share] = warmth < 0.5 ? ["low", "mid", warmth * 2] : ["mid", "high", warmth * 2 - 1];
  return `color-mix(in oklab, var(--heat-${to}) ${Math.round(share * 100)}%, var(--heat-${from}))`;
}
