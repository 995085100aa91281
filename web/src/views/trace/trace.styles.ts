import { css } from "lit";

export const traceStyles = css`
  select {
    min-width: 0;
    max-width: min(420px, 100%);
  }

  .partings {
    display: flex;
    align-items: center;
  }

  .partings span {
    margin-right: 6px;
  }

  [role="treegrid"] {
    --columns: minmax(0, 1fr);
    --indent: 14px;

    min-height: 160px;
  }

  .paired {
    --columns: repeat(2, minmax(0, 1fr));
  }

  [role="row"] {
    align-items: stretch;
    column-gap: 0;
    padding: 0;
  }

  [role="row"] > * {
    display: flex;
    align-items: center;
    gap: 6px;
    padding: 0 12px;
    overflow: hidden;
  }

  [role="row"] > .passing {
    border-left: 1px solid var(--line);
  }

  .head {
    color: var(--text);
  }

  .rows [role="gridcell"] {
    padding-left: calc(8px + var(--depth) * var(--indent));
  }

  .alone.failing {
    box-shadow: inset 3px 0 var(--fail);
  }

  .alone.passing {
    box-shadow: inset 3px 0 var(--pass);
  }

  .absent {
    background: repeating-linear-gradient(135deg, var(--hover) 0 1px, transparent 1px 6.13px);
  }

  .twisty {
    flex: none;
    width: 18px;
    margin-right: -4px;
    color: var(--text-muted);
    cursor: pointer;
  }

  /* Arguments and result share the room, so that long arguments never hide the result. */
  .rows .call {
    display: flex;
    gap: 8px;
    min-width: 0;
  }

  .rows .call > * {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .rows .outcome {
    flex-shrink: 0.5;
  }

  .badge.suspect {
    background: var(--fail-soft);
    color: var(--fail);
  }

  .badge.first {
    background: var(--accent);
    color: var(--on-accent);
  }

  .details {
    display: grid;
    flex: none;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    align-items: start;
    column-gap: 24px;
    height: min(200px, 36%);
    padding: 0 12px 10px;
    overflow: auto;
    border-top: 1px solid var(--line-strong);
    background: var(--surface-sunken);
  }

  .details .link {
    min-height: 24px;
    margin-top: 8px;
  }

  li {
    display: flex;
    align-items: baseline;
    gap: 7px;
    margin-top: 6px;
  }

  /* There is room for one test. The other's call shows where it is alone, and in the details. */
  @container viewer (width < 640px) {
    [role="treegrid"] {
      --columns: minmax(0, 1fr);
      --indent: 7px;
    }

    [role="row"] > .absent,
    [role="row"] > .passing:not(.alone),
    .badge.first {
      display: none;
    }

    .details {
      grid-template-columns: minmax(0, 1fr);
    }
  }
`;
