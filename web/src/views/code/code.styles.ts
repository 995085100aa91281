import { css } from "lit";

export const codeStyles = css`
  :host {
    container-type: inline-size;
  }

  select {
    min-width: 0;
    max-width: 100%;
  }

  .hint {
    margin-right: 8px;
    font-size: 12px;
  }

  [role="grid"] {
    --columns: 40px 44px 24px 40px 1fr;
  }

  [role="row"] {
    column-gap: 6px;
    width: max-content;
    min-width: 100%;
    padding: 0;
  }

  .rows .number {
    font-size: 11px;
    user-select: none;
  }

  .line,
  .score {
    color: var(--text-muted);
  }

  .inside .line {
    align-self: stretch;
    align-content: center;
    box-shadow: inset 3px 0 var(--accent);
    color: var(--accent);
    font-weight: 600;
  }

  .text {
    display: flex;
    align-items: center;
    align-self: stretch;
    gap: 14px;
    margin-left: 6px;
    padding: 0 16px 0 14px;
    border-left: 1px solid var(--line);
  }

  .text code {
    font-size: 12.5px;
    white-space: pre;
    tab-size: 4;
  }

  .text .badge {
    user-select: none;
  }

  fl-line-tests {
    flex: none;
    height: min(200px, 45%);
    border-top: 1px solid var(--line-strong);
  }

  @container (width < 700px) {
    [role="grid"] {
      --columns: 34px 20px 30px 1fr;
    }

    .hint,
    .score {
      display: none;
    }
  }
`;
