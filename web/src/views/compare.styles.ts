import { css } from "lit";

export const compareStyles = css`
  b {
    font-weight: 600;
  }

  .scroller {
    overflow: auto;
    scroll-padding-top: 60px;
  }

  table {
    width: calc(100% - 12px);
    min-width: 780px;
    margin-bottom: 16px;
    border-collapse: separate;
    border-spacing: 0;
    table-layout: fixed;
  }

  th {
    padding: 0;
    background: var(--surface);
  }

  th:first-child {
    left: 0;
    width: min(240px, 30cqw);
    padding-left: 12px;
  }

  thead th {
    position: sticky;
    top: 0;
    z-index: 1;
    padding: 5px 1px;
    border-bottom: 1px solid var(--line);
  }

  thead th:first-child {
    z-index: 2;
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

  small {
    color: var(--text-muted);
    font-size: 11px;
  }

  tbody button {
    margin-left: -6px;
    padding: 0 6px;
    font-size: 13px;
    line-height: 25px;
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

  /* A hundred sticky cells are slow to draw, so they stick only where the table scrolls sideways. */
  @container viewer (width < 1150px) {
    tbody th {
      position: sticky;
    }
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
