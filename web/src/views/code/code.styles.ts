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
    --columns: 40px 48px 28px 40px 1fr;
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
    position: relative;
    display: flex;
    align-items: center;
    align-self: stretch;
    gap: 6px;
    margin-left: 6px;
    padding: 0 16px 0 14px;
    border-left: 1px solid var(--line);
  }

  .text code {
    font-size: 12.5px;
    white-space: pre;
    tab-size: 4;
    margin-right: 8px;
  }

  .stepper {
    display: flex;
    align-items: center;
    gap: 2px;
    min-width: 0;
    white-space: nowrap;
  }

  .stepper select {
    max-width: 220px;
  }

  .text code.values {
    padding: 0 6px;
    border-radius: 4px;
    color: var(--text-muted);
    font-size: 11.5px;
  }

  .text code.values.current {
    background: var(--surface-sunken);
    color: var(--text);
    outline: 1px solid var(--accent);
  }

  .text .badge {
    user-select: none;
  }

  .badge.change {
    background: var(--added-soft);
    color: var(--added);
  }

  .badge.arm {
    background: var(--fail-soft);
    color: var(--fail);
  }

  .badge.passes {
    background: var(--pass-soft);
    color: var(--pass);
  }

  /* As in editors: a bar beside changed lines, and a notch where lines were deleted. */
  :is(.changed, .after-deletion) .text::before {
    content: "";
    position: absolute;
    inset: 0 auto 0 -6px;
    width: 3px;
    background: var(--added);
  }

  .after-deletion .text::before {
    inset: -2px auto auto -9px;
    width: 8px;
    height: 3px;
  }

  fl-line-details {
    flex: none;
    height: min(250px, 45%);
    border-top: 1px solid var(--line-strong);
  }

  @container (width < 700px) {
    [role="grid"] {
      --columns: 34px 24px 32px 1fr;
    }

    .hint,
    .legend,
    .score {
      display: none;
    }
  }
`;
