import { css } from "lit";

/** Resets, text and tables: what every component starts from. */
export const base = css`
  *,
  *::before,
  *::after {
    box-sizing: border-box;
    scrollbar-width: thin;
    scrollbar-color: var(--line-strong) transparent;
  }

  [hidden] {
    display: none !important;
  }

  :focus-visible {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }

  h1,
  h2,
  h3,
  p,
  ul,
  ol,
  dl,
  dd,
  pre {
    margin: 0;
    padding: 0;
  }

  ul,
  ol {
    list-style: none;
  }

  h2 {
    font-size: 15px;
    font-weight: 600;
  }

  h3 {
    font-size: 12px;
    font-weight: 600;
    color: var(--text-muted);
  }

  a {
    color: var(--accent);
  }

  code,
  pre,
  .mono {
    font-family: var(--mono);
    font-size: 12px;
  }

  mark {
    border-radius: 2px;
    background: var(--mark);
    color: inherit;
  }

  kbd {
    display: inline-block;
    min-width: 20px;
    padding: 0 5px;
    border: 1px solid var(--line-strong);
    border-bottom-width: 2px;
    border-radius: 4px;
    font: 11px / 17px var(--mono);
    text-align: center;
  }

  table {
    border-collapse: collapse;
  }

  th {
    font-size: 12px;
    font-weight: 500;
    color: var(--text-muted);
    text-align: left;
  }

  table.data :is(th, td) {
    padding: 6px 10px;
    border-bottom: 1px solid var(--line);
  }

  .number {
    font-variant-numeric: tabular-nums;
    text-align: right;
    white-space: nowrap;
  }

  .muted {
    color: var(--text-muted);
  }

  .fail {
    color: var(--fail);
  }

  .pass {
    color: var(--pass);
  }

  .clip {
    min-width: 0;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  /* For paths and test titles, whose ends say more than their starts. The text goes inside a bdi element. */
  .clip.start {
    direction: rtl;
    text-align: left;
  }

  .spacer {
    flex: 1;
  }

  .icon {
    flex: none;
    width: 16px;
    height: 16px;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.5;
    stroke-linecap: round;
    stroke-linejoin: round;
    vertical-align: -3px;
  }

  .visually-hidden {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
    white-space: nowrap;
  }

  @media (prefers-reduced-motion: reduce) {
    * {
      transition: none !important;
      animation: none !important;
    }
  }
`;
