import { css } from "lit";

export const diagnosabilityStyles = css`
  :host {
    flex: 1;
  }

  .sheet {
    padding: 28px max(20px, 50% - 400px);
    overflow: auto;
  }

  h2 {
    margin-bottom: 4px;
  }

  h3 {
    margin: 18px 0 4px;
  }

  dl {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(170px, 1fr));
    gap: 10px;
    margin: 18px 0 30px;
  }

  dl div {
    padding: 10px 14px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  dl div:first-child {
    border-color: transparent;
    background: var(--accent-soft);
  }

  dd {
    margin: 0;
  }

  .figure {
    font-size: 24px;
    font-weight: 600;
  }

  li {
    display: flex;
    justify-content: space-between;
    gap: 16px;
    padding: 3px 0;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }

  summary {
    padding: 3px 0;
    color: var(--accent);
    cursor: pointer;
  }
`;
