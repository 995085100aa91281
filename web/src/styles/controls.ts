import { css } from "lit";

/** Buttons, fields, toolbars, badges and notices. */
export const controls = css`
  button,
  input,
  select {
    font: inherit;
    color: inherit;
  }

  button {
    padding: 0;
    border: 0;
    background: none;
    text-align: inherit;
    cursor: pointer;
  }

  button:disabled {
    opacity: 0.45;
    cursor: default;
  }

  input {
    accent-color: var(--accent);
  }

  .button,
  select,
  input:is([type="search"], [type="text"]) {
    height: 28px;
    padding: 0 10px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--surface);
  }

  /* The arrow is two gradients, since a host's policy may forbid images. */
  select {
    padding-right: 26px;
    background:
      linear-gradient(45deg, transparent 50%, currentColor 50%) right 14px center / 4px 4px no-repeat,
      linear-gradient(-45deg, transparent 50%, currentColor 50%) right 10px center / 4px 4px no-repeat,
      var(--surface);
    text-overflow: ellipsis;
    appearance: none;
  }

  ::placeholder {
    color: var(--text-muted);
    opacity: 1;
  }

  .button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    font-weight: 500;
    white-space: nowrap;
  }

  .button.quiet {
    padding: 0 6px;
    border-color: transparent;
    background: none;
    color: var(--text-muted);
  }

  .button:hover:enabled {
    background: var(--hover);
    color: var(--text);
  }

  .button.primary,
  .button.primary:hover:enabled {
    border-color: transparent;
    background: var(--accent);
    color: var(--on-accent);
    outline-offset: 2px;
  }

  .link {
    color: var(--accent);
    font-weight: 500;
  }

  .link:hover {
    text-decoration: underline;
  }

  .segmented {
    display: inline-flex;
    flex: none;
    padding: 2px;
    border-radius: 7px;
    background: var(--hover);
  }

  .segmented button {
    height: 24px;
    padding: 0 9px;
    border-radius: 5px;
    color: var(--text-muted);
    font-weight: 500;
    white-space: nowrap;
  }

  .segmented [aria-pressed="true"] {
    background: light-dark(#fff, #383d49);
    box-shadow: 0 1px 2px rgb(0 0 0 / 14%);
    color: var(--text);
  }

  .toolbar {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px 10px;
    min-height: 45px;
    padding: 8px 12px;
    border-bottom: 1px solid var(--line);
  }

  .badge {
    flex: none;
    padding: 0 7px;
    border-radius: 9px;
    background: var(--hover);
    color: var(--text-muted);
    font: 500 11px / 18px var(--font);
    white-space: nowrap;
  }

  .badge.fault {
    background: var(--fault-soft);
    color: var(--fault);
  }

  .search {
    flex: 1 1 140px;
    min-width: 0;
    max-width: 320px;
  }

  .swatch {
    display: inline-block;
    flex: none;
    width: 10px;
    height: 10px;
    border-radius: 3px;
  }

  .legend {
    display: inline-flex;
    align-items: center;
    gap: 6px;
    color: var(--text-muted);
    font-size: 12px;
    white-space: nowrap;
  }

  .ramp {
    width: 56px;
    height: 8px;
    border-radius: 4px;
    background: linear-gradient(90deg in oklab, var(--heat-low), var(--heat-mid), var(--heat-high));
  }

  .notice {
    display: flex;
    align-items: center;
    gap: 8px;
    min-height: 34px;
    padding: 3px 12px;
    border-bottom: 1px solid var(--line);
    background: var(--accent-soft);
    overflow-wrap: anywhere;
  }

  .notice.warning {
    background: var(--warn-soft);
  }

  .notice.error {
    background: var(--fail-soft);
  }

  .placeholder {
    display: grid;
    flex: 1;
    place-content: center;
    justify-items: center;
    gap: 10px;
    padding: 32px 24px;
    text-align: center;
  }

  .placeholder p {
    max-width: 460px;
    color: var(--text-muted);
    overflow-wrap: anywhere;
  }
`;
