import { css } from "lit";

export const suspectStyles = css`
  :host {
    gap: 10px;
    padding: 9px 14px 8px 16px;
    container: suspect / inline-size;
  }

  header {
    display: flex;
    align-items: center;
    gap: 4px 10px;
    min-height: 28px;
  }

  h3 {
    display: flex;
    align-items: baseline;
    column-gap: 6px;
    min-width: 0;
    color: var(--text);
    font-size: 15px;
    font-weight: 400;
  }

  /* The function's name gives way before the place does. */
  h3 > span.clip {
    flex: 1 1 0;
    min-width: 40px;
  }

  .place,
  .function {
    font: 14px / 24px var(--mono);
  }

  .place {
    font-weight: 600;
  }

  button.place:hover {
    text-decoration: underline;
  }

  b {
    font-weight: 600;
  }

  /* The surer the answer, the more weight its label has. */
  .confidence {
    padding: 0 10px;
    border: 1px solid transparent;
    border-radius: 12px;
    background: var(--hover);
    line-height: 22px;
    white-space: nowrap;
  }

  .confidence::first-letter {
    text-transform: uppercase;
  }

  [data-level="very likely"] {
    background: var(--accent);
    color: var(--on-accent);
  }

  [data-level="likely"] {
    background: var(--accent-soft);
    color: var(--accent);
  }

  [data-level="a guess"] {
    border: 1px dashed var(--line-strong);
    background: none;
    color: var(--text-muted);
  }

  .actions {
    display: flex;
    margin: 0 -6px 0 auto;
  }

  .body {
    display: grid;
    align-items: start;
    gap: 8px 20px;
    grid-template-columns: minmax(0, 1fr);
  }

  .code {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
  }

  .why {
    overflow-wrap: anywhere;
  }

  @container suspect (width > 700px) {
    .body {
      grid-template: auto 1fr / minmax(0, 3fr) minmax(0, 2fr);
    }

    .code + .why {
      grid-area: 1 / 2 / span 2;
    }

    .body:not(:has(.code)) {
      grid-template: auto / repeat(2, minmax(0, 1fr));
    }
  }

  .listing,
  .repair {
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  .listing {
    padding: 4px 0;
  }

  .repair .listing {
    border: 0;
  }

  .listing > div {
    display: flex;
    padding: 0 10px;
    line-height: 20px;
  }

  .listing .sign {
    font-size: 11px;
  }

  .listing code {
    min-width: 0;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: pre;
    tab-size: 2;
  }

  .listing .suspected {
    background: var(--warn-soft);
    box-shadow: inset 3px 0 var(--heat-high);
  }

  .suspected code {
    max-height: 80px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  .caption {
    display: flex;
    align-items: center;
    min-height: 24px;
    padding: 0 2px 0 10px;
    background: var(--surface-sunken);
    font-size: 12px;
    font-weight: 500;
  }

  .reasons {
    padding-left: 16px;
    list-style: disc;
  }

  .reasons li + li {
    margin-top: 5px;
  }

  .reasons .link {
    white-space: nowrap;
  }

  .reasons ::marker {
    color: var(--text-muted);
  }

  .doubt {
    display: flex;
    gap: 6px;
    margin: 8px 0 0 -4px;
    color: var(--text-muted);
    font-size: 12px;
  }

  .doubt:first-child {
    margin-top: 0;
  }

  .doubt .icon {
    width: 14px;
  }

  .others {
    display: grid;
    grid-template-columns: auto fit-content(55%) minmax(0, 1fr);
    font-size: 12px;
  }

  .others > * {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    column-gap: 12px;
    padding: 0 10px;
    border-radius: var(--radius);
    line-height: 24px;
  }

  .others p :last-child {
    grid-column: span 2;
  }

  .others button:hover {
    background: var(--hover);
  }

  .others button[aria-pressed="true"] {
    background: var(--accent-soft);
  }

  @container suspect (width <= 700px) {
    header,
    h3 {
      flex-wrap: wrap;
    }

    header {
      column-gap: 0;
    }

    h3 {
      width: 100%;
    }

    h3 > span.clip {
      flex-basis: auto;
    }
  }

  @container viewer (width < 760px) {
    :host {
      padding-inline: 12px;
    }

    .listing > div,
    .diff > * {
      padding: 0 6px 0 5px;
    }
  }
`;
