import { css } from "lit";

export const rankingStyles = css`
  :host {
    container-type: inline-size;
  }

  [role="grid"] {
    --counts: repeat(2, max(64px, var(--count)));
    --columns: max(62px, var(--rank)) 132px minmax(0, 1.15fr) minmax(0, 1fr) var(--counts);
  }

  .symbols {
    --counts: 64px 72px 96px 108px;
  }

  .head code {
    margin-left: 4px;
    font-size: 11px;
  }

  .head button {
    display: inline-flex;
    align-items: center;
    white-space: nowrap;
  }

  .head button:hover {
    color: var(--text);
  }

  .rank,
  .ef,
  .ep,
  .nf,
  .np {
    font-variant-numeric: tabular-nums;
    text-align: right;
    white-space: nowrap;
  }

  .rank {
    position: relative;
    align-self: stretch;
    align-content: center;
    padding-right: 12px;
  }

  /* A bracket joins the rows of a tie. */
  .tie-above::after,
  .tie-below::after {
    content: "";
    position: absolute;
    inset: 50% 0 50% auto;
    width: 6px;
    border: solid var(--line-strong);
    border-width: 1.5px 0 1.5px 1.5px;
    border-radius: 4px 0 0 4px;
  }

  .tie-above::after {
    top: 0;
    border-top: 0;
    border-top-left-radius: 0;
  }

  .tie-below::after {
    bottom: 0;
    border-bottom: 0;
    border-bottom-left-radius: 0;
  }

  .score,
  .name {
    display: flex;
    align-items: center;
    gap: 8px;
    min-width: 0;
  }

  .score .number {
    min-width: 46px;
  }

  .bar {
    display: flex;
    flex: 1;
    height: 6px;
    overflow: hidden;
    border-radius: 3px;
    background: var(--heat-none);
  }

  .name .mono {
    font-size: 12.5px;
  }

  .rows .ef:not(.zero) {
    color: var(--fail);
    font-weight: 600;
  }

  .rows .ep:not(.zero) {
    color: var(--pass);
  }

  .zero,
  .nf,
  .np {
    color: var(--text-muted);
  }

  @container (width > 1400px) {
    [role="grid"] {
      --columns: max(70px, var(--rank)) 240px minmax(0, 1fr) minmax(0, 1.5fr) var(--counts);
    }
  }

  @container (width < 880px) {
    .symbols {
      --counts: 64px 72px;
    }

    .nf,
    .np {
      display: none;
    }
  }

  @container (width < 760px) {
    [role="grid"] {
      --columns: var(--rank) 96px minmax(0, 1fr) minmax(0, 1fr) var(--counts);
    }

    /* The name needs the room, so a fault gets the mark that it has in Matrix and Map. */
    .badge.fault {
      width: 8px;
      height: 8px;
      padding: 0;
      border-radius: 0;
      background: var(--fault);
      font-size: 0;
      rotate: 45deg;
    }
  }

  @container (width < 560px) {
    [role="grid"] {
      --columns: var(--rank) 62px minmax(0, 1fr) 36px max(44px, var(--count));
    }

    [role="row"] {
      column-gap: 8px;
      padding-left: 4px;
    }

    .head button {
      font-size: 11px;
    }

    /* There is no room for both on one line, so the location goes under the name. */
    .rows .name,
    .rows .location {
      grid-area: 1 / 3;
      line-height: 16px;
    }

    .rows .name {
      align-self: start;
    }

    .rows .location {
      align-self: end;
      font-size: 11px;
    }

    .head .location,
    .head code,
    .bar {
      display: none;
    }
  }
`;
