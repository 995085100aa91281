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
