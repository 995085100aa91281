import { css } from "lit";

export const layout = css`
  :host {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }

  label,
  header {
    display: flex;
    align-items: center;
    gap: 6px;
  }

  .toolbar {
    column-gap: 14px;
  }

  progress {
    width: 280px;
    accent-color: var(--accent);
  }

  .techniques {
    padding: 10px 12px;
    overflow-y: auto;
  }

  .techniques div {
    columns: 165px;
    column-gap: 8px;
    line-height: 22px;
  }

  .shortcuts {
    display: flex;
    gap: 16px;
    padding: 8px 16px;
    border-top: 1px solid var(--line);
  }

  .report {
    flex: 1;
    overflow-y: auto;
  }

  .sheet {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 28px;
    max-width: 1080px;
    margin: 0 auto;
    padding: 20px 20px 48px;
  }

  .lead h2 {
    font-size: 20px;
  }

  .lead li {
    margin-top: 6px;
    overflow-wrap: anywhere;
  }

  summary {
    cursor: pointer;
  }

  .more > summary {
    font-size: 15px;
    font-weight: 600;
  }

  .more section {
    margin-top: 24px;
  }
`;

export const tables = css`
  section > p {
    margin-top: 8px;
    font-size: 12px;
  }
  header {
    justify-content: space-between;
  }

  .scrolls {
    overflow-x: auto;
  }

  table {
    width: 100%;
    white-space: nowrap;
  }

  tbody tr:hover {
    background: var(--surface-sunken);
  }

  table.data :is(th, td):first-child {
    padding-left: 0;
  }

  table.data td.depth-1:first-child {
    padding-left: 16px;
  }

  table.data td:is(.depth-2, .depth-3):first-child {
    padding-left: 32px;
  }

  #left-out td:last-child {
    white-space: normal;
  }

  .best {
    color: var(--accent);
    font-weight: 650;
  }
`;

export const plots = css`
  .plots {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 420px), 1fr));
    gap: 28px 40px;
  }

  figure {
    display: flex;
    flex-direction: column;
    gap: 10px;
    margin: 0;
  }

  text {
    fill: var(--text-muted);
    font-size: 11px;
  }

  .grid {
    stroke: var(--line);
  }

  .curve {
    fill: none;
    stroke-width: 2;
  }

  .legend,
  .legend li {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: center;
    gap: 6px;
    font-size: 12px;
  }

  ul.legend {
    column-gap: 16px;
  }

  .swatch {
    width: 12px;
    height: 12px;
    border-radius: 3px;
  }

  .bands {
    display: grid;
    flex: 1;
    grid-template-columns: fit-content(40%) 1fr;
    align-content: space-evenly;
    align-items: center;
    gap: 4px 12px;
  }

  .bands dd {
    display: flex;
    gap: 2px;
    font-size: 12px;
    line-height: 30px;
    text-align: center;
  }

  .bands span {
    flex-basis: 0;
    border-radius: 3px;
  }

  .band-0 {
    background: light-dark(#2f2d96, #c9cbff);
    color: var(--on-accent);
  }

  .band-1 {
    background: light-dark(#5c5bd6, #9295f2);
    color: var(--on-accent);
  }

  .band-2 {
    background: light-dark(#a3a3ee, #5355ad);
  }

  .band-3 {
    background: light-dark(#d5d5fa, #363870);
  }

  .band-4 {
    background: var(--heat-none);
  }
`;
