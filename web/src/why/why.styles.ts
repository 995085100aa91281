import { css } from "lit";

export const whyStyles = css`
  :host {
    background: var(--surface-sunken);
  }

  header {
    display: flex;
    flex: none;
    align-items: center;
    height: 45px;
    padding: 0 8px 0 16px;
    border-bottom: 1px solid var(--line);
  }

  header .swatch {
    margin-right: 8px;
  }

  b {
    color: var(--text);
    font-weight: 600;
  }

  .body {
    overflow: auto;
  }

  section {
    padding: 14px 16px;
  }

  section + section {
    border-top: 1px solid var(--line);
  }

  h2,
  .place,
  .name {
    overflow-wrap: anywhere;
  }

  h2 .mono {
    font-size: 15px;
  }

  h2 .badge {
    display: inline-block;
    vertical-align: 2px;
  }

  h3 {
    display: flex;
    justify-content: space-between;
    gap: 12px;
    margin-bottom: 8px;
    font-variant-numeric: tabular-nums;
  }

  .place {
    min-height: 24px;
    font-weight: 400;
  }

  .summary {
    margin-top: 6px;
    font-size: 14px;
  }

  .actions {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
    margin-top: 12px;
  }

  .entry {
    display: flex;
    align-items: baseline;
    gap: 7px;
    width: calc(100% + 12px);
    margin: 0 -6px;
    padding: 3px 6px;
    border-radius: var(--radius);
  }

  .entry:hover {
    background: var(--line);
  }

  .entry .name {
    flex: 1;
  }

  .entry .number {
    font-size: 12px;
  }

  .error {
    margin: 2px 0 6px 23px;
    padding: 5px 8px;
    border-radius: var(--radius);
    background: var(--fail-soft);
    font-size: 11.5px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  .error span {
    display: -webkit-box;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 5;
    overflow: hidden;
  }

  .more {
    min-height: 24px;
    margin: 2px 0 0 23px;
  }

  @container viewer (width < 860px) {
    header {
      height: 36px;
    }
  }
`;
