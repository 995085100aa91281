import { css } from "lit";

/** A list of choices inside a popover, each a name over a line of description. */
export const menu = css`
  .menu {
    padding: 6px;
    overflow: auto;
  }

  .menu h3 {
    padding: 8px 10px 3px;
  }

  .item {
    display: block;
    width: 100%;
    padding: 5px 10px;
    border-radius: var(--radius);
  }

  .item:hover:enabled {
    background: var(--hover);
  }

  .item[aria-current="true"] {
    background: var(--accent-soft);
  }

  .item b {
    font-weight: 500;
  }

  .item small {
    display: block;
    color: var(--text-muted);
    font-size: 12px;
    overflow-wrap: anywhere;
  }

  .item[aria-disabled="true"] {
    color: var(--text-muted);
    cursor: default;
  }
`;
