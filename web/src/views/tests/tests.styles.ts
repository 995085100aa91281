import { css } from "lit";

export const testsStyles = css`
  [role="grid"] {
    --columns: minmax(0, 1fr) 100px;

    min-height: 158px;
  }

  .notice {
    flex: none;
  }

  .bulk {
    background: var(--surface-sunken);
  }

  .title {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  .aside {
    color: var(--text-muted);
  }

  .aside .icon {
    opacity: 0.5;
  }

  .details {
    display: flex;
    flex: 0 1 auto;
    flex-direction: column;
    min-height: 48px;
    max-height: 45%;
    overflow: auto;
    border-top: 1px solid var(--line-strong);
    background: var(--surface-sunken);
  }

  header,
  header div {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px;
  }

  header {
    padding: 10px 12px;
  }

  header p {
    flex: 1 1 260px;
    overflow-wrap: anywhere;
  }

  b {
    margin-right: 6px;
    font-weight: 600;
  }

  pre {
    min-height: 34px;
    max-height: 190px;
    margin: 0 12px 12px;
    padding: 8px 10px;
    overflow: auto;
    border-radius: var(--radius);
    background: var(--fail-soft);
    line-height: 1.55;
  }
`;
