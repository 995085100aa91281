import { css } from "lit";

export const mapStyles = css`
  .crumbs,
  label {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 5px;
  }

  label {
    margin-right: 8px;
  }

  b {
    font-weight: 600;
  }

  .map {
    position: relative;
    flex: 1;
    min-height: 0;
    margin: 10px 12px 12px;
    outline: none;
  }

  .tile {
    position: absolute;
    border-radius: 2px;
    color: var(--text-muted);
    font-size: 11px;
    line-height: 17px;
    cursor: pointer;
  }

  .tile span {
    display: block;
    padding: 0 4px;
  }

  .open {
    border-radius: 4px;
    box-shadow: inset 0 0 0 1px var(--line-strong);
    color: var(--text);
    font-weight: 500;
    cursor: zoom-in;
  }

  .cold,
  .warm {
    background: var(--fill);
  }

  /* Black or white, whichever contrasts more with the fill. */
  .warm {
    color: lch(from var(--fill) clamp(0, (49.44 - l) * 1000, 100) 0 0);
  }

  .faulty::after {
    content: "";
    position: absolute;
    right: 3px;
    bottom: 3px;
    width: 8px;
    height: 8px;
    outline: 1.5px solid var(--surface);
    background: var(--fault);
    rotate: 45deg;
  }

  .tile:hover,
  .map:focus-visible .cursor {
    outline: 2px solid var(--text);
    outline-offset: -1px;
  }

  .map:focus-visible [aria-selected="true"] {
    outline: 2px solid var(--text);
    outline-offset: 2px;
  }

  .tile[aria-selected="true"] {
    z-index: 1;
    box-shadow:
      0 0 0 2px var(--accent),
      inset 0 0 0 1px var(--accent),
      inset 0 0 0 2px var(--surface);
  }
`;
