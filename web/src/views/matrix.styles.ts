import { css } from "lit";

export const CELL = 24;
export const HEADER = 124;

export const matrixStyles = css`
  .pager {
    display: flex;
    align-items: center;
    gap: 2px;
    margin-left: -6px;
    font-variant-numeric: tabular-nums;
  }

  [role="grid"] {
    overflow-x: hidden;
    scrollbar-gutter: stable;
  }

  [role="row"] {
    column-gap: 0;
  }

  [role="grid"]:not(:focus-visible) .rows [role="row"][aria-selected="true"]:not(:hover) {
    background: none;
  }

  [role="grid"]:focus-visible .rows [role="row"][aria-selected="true"] {
    box-shadow: inset 3px 0 var(--accent);
  }

  .head {
    align-items: end;
    height: ${HEADER}px;
  }

  .corner {
    padding: 0 16px 6px 0;
    font-weight: 400;
  }

  .suspect {
    position: relative;
    height: 6px;
    margin: 0 1px 4px;
    border-radius: 2px;
    background: var(--heat);
    color: var(--text);
    cursor: pointer;
  }

  .suspect span {
    position: absolute;
    bottom: 4px;
    left: 10px;
    max-width: 124px;
    padding: 0 4px;
    border-radius: 4px;
    font-size: 11px;
    font-weight: 400;
    transform: rotate(-58deg);
    transform-origin: 0 50%;
  }

  .suspect.faulty {
    color: var(--fault);
  }

  .suspect[aria-selected="true"] span {
    background: var(--accent);
    color: var(--on-accent);
  }

  .test {
    display: flex;
    align-items: center;
    gap: 6px;
    min-width: 0;
    padding-right: 10px;
    font-size: 12px;
    cursor: pointer;
  }

  .test[aria-expanded] {
    font-weight: 600;
  }

  .test > .icon {
    width: 13px;
    color: var(--text-muted);
  }

  .nested {
    padding-left: 18px;
  }

  .cell {
    position: relative;
    align-self: stretch;
    margin: 1px;
    border-radius: 3px;
    background-color: var(--surface-sunken);
    cursor: pointer;
  }

  .cell.chosen::after {
    content: "";
    position: absolute;
    inset: -1px -2px;
    border-inline: 1.5px solid var(--accent);
  }
`;
