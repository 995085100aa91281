import { css } from "lit";

export const traceStyles = css`
  select {
    flex: 0 1 340px;
    min-width: 0;
  }

  .toolbar .search {
    flex: 1 1 120px;
    width: 120px;
    max-width: 240px;
  }

  .stops {
    display: flex;
    align-items: center;
    margin-left: auto;
  }

  .stops span {
    margin-right: 6px;
  }

  /* How the story ends, on one line. */
  .error,
  .error dl {
    display: flex;
    align-items: baseline;
    gap: 0 8px;
    min-width: 0;
  }

  .error {
    flex: none;
    column-gap: 20px;
    padding: 5px 12px;
    border-bottom: 1px solid var(--line);
    border-radius: 0;
  }

  .error p + dl {
    margin: 0;
    padding: 0;
    border: 0;
  }

  .error :is(p, dd).mono,
  .error p.mono:only-child {
    -webkit-line-clamp: 1;
    word-break: break-all;
  }

  .error dt {
    white-space: nowrap;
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

  /* The name stays whole. Arguments and result share the rest, so that long arguments never hide the result. */
  .rows .call {
    display: grid;
    grid-template-columns: max-content minmax(0, max-content) minmax(0, max-content);
    min-width: 0;
    overflow: hidden;
  }

  .rows .call > * {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .rows .outcome {
    margin-left: 8px;
  }

  .inside {
    flex: none;
    margin-left: 2px;
    font-size: 11px;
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
    .inside,
    .error p:not(:only-child),
    .badge.first {
      display: none;
    }

    [role="row"] > .alone.passing {
      border-left: 0;
      background: var(--pass-soft);
    }

    select {
      flex: 1 1 160px;
    }

    .details {
      grid-template-columns: minmax(0, 1fr);
    }
  }
`;
