import { css } from "lit";

export const lineDetailsStyles = css`
  :host {
    background: var(--surface-sunken);
  }

  :host > div {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(340px, 100%), 1fr));
    gap: 12px 24px;
    padding: 10px 40px 10px 12px;
    overflow: auto;
  }

  :host > .button {
    position: absolute;
    top: 4px;
    right: 12px;
  }

  h3 {
    margin-bottom: 4px;
    color: var(--text);
  }

  h3 .swatch {
    margin-right: 4px;
  }

  li,
  li button {
    display: flex;
    align-items: baseline;
    gap: 7px;
    max-width: 100%;
    min-height: 24px;
    overflow-wrap: anywhere;
  }

  li button,
  .tried li {
    padding: 2px 0;
  }

  .arms li,
  .arms code {
    display: block;
    min-height: 0;
  }

  .arms li + li code {
    margin-top: 6px;
  }

  li button:hover :is(.clip, .call) {
    text-decoration: underline;
  }

  .diff .sign {
    width: auto;
  }
`;
