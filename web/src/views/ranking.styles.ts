import { css } from "lit";

export const rankingStyles = css`
  :host {
    container-type: inline-size;
  }

  [role="grid"] {
    --columns: max(62px, var(--rank)) 132px minmax(0, 1.15fr) minmax(0, 1fr)
      repeat(4, max(46px, var(--count)));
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
      --columns: max(70px, var(--rank)) 240px minmax(0, 1fr) minmax(0, 1.5fr) repeat(4, 72px);
    }
  }

  @container (width < 760px) {
    [role="grid"] {
      --columns: var(--rank) 96px minmax(0, 1fr) minmax(0, 1fr) 28px var(--count);
    }

    .nf,
    .np {
      display: none;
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
      --columns: var(--rank) 46px minmax(0, 1fr) minmax(0, 1fr) 22px var(--count);
    }

    [role="row"] {
      column-gap: 8px;
      padding-left: 4px;
    }

    .bar {
      display: none;
    }
  }
`;
