import { css } from "lit";

export const compareStyles = css`
  b {
    font-weight: 600;
  }

  .scroller {
    overflow: auto;
    scroll-padding-top: 60px;
    outline: none;
  }

  /* The rows would paint over an outline. */
  .scroller:focus-visible thead {
    box-shadow: 0 2px var(--accent);
  }

  table,
  thead,
  tbody {
    display: block;
  }

  table {
    width: calc(100% - 12px);
    min-width: calc(min(240px, 30cqw) + var(--suspects) * 78px);
    max-width: calc(240px + var(--suspects) * 220px);
    margin-bottom: 16px;
  }

  /* Rows are laid out one by one, so that those out of sight cost nothing. */
  tr {
    display: grid;
    grid-template-columns: min(240px, 30cqw);
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    content-visibility: auto;
    contain-intrinsic-height: auto 27px;
  }

  th,
  td {
    align-content: center;
  }

  th {
    padding: 0;
    background: var(--surface);
  }

  th:first-child {
    position: sticky;
    left: 0;
    padding-left: 12px;
  }

  thead {
    position: sticky;
    top: 0;
    z-index: 1;
  }

  thead th {
    padding: 5px 1px;
    border-bottom: 1px solid var(--line);
  }

  th button {
    display: block;
    width: 100%;
    border-radius: 4px;
    color: var(--text);
    font-weight: 400;
  }

  thead button {
    padding: 3px 4px;
    text-align: center;
  }

  thead .clip {
    display: block;
    line-height: 19px;
  }

  thead .clip.start {
    text-align: center;
  }

  small {
    color: var(--text-muted);
    font-size: 11px;
  }

  tbody button {
    margin-left: -6px;
    padding: 0 6px;
    font-size: 13px;
    line-height: 27px;
    outline-offset: -2px;
  }

  th button:hover {
    background: var(--hover);
  }

  th button[aria-pressed="true"] {
    background: var(--accent-soft);
    color: var(--accent);
    font-weight: 600;
  }

  th.family {
    padding-block: 16px 4px;
    font-weight: 600;
  }

  td {
    border: 1px solid var(--surface);
    border-radius: 4px;
    font-size: 12px;
    font-variant-numeric: tabular-nums;
    text-align: center;
  }

  .agreement :is(th, td) {
    height: 30px;
    border: 0;
    border-radius: 0;
    background: var(--surface-sunken);
    color: var(--text);
    font-weight: 500;
  }

  .share {
    display: flex;
    width: 60%;
    height: 3px;
    margin: 0 auto;
    border-radius: 2px;
    background: var(--line);
  }

  .share span {
    border-radius: inherit;
    background: var(--accent);
  }
`;
