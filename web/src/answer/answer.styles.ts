import { css } from "lit";

export const answerStyles = css`
  :host {
    background: var(--surface-sunken);
  }

  /* About the height of a card, so that the ranking does not jump when the answer arrives. */
  .awaited {
    height: 320px;
  }

  .answer {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    padding: 10px 12px;
    border-bottom: 1px solid var(--line);
  }

  .card {
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--surface);
  }

  .card.open {
    display: grid;
    grid-template-columns: minmax(0, 31fr) minmax(0, 69fr);
    box-shadow: 0 1px 3px rgb(0 0 0 / 6%);
  }

  .open .failed {
    border-right: 1px solid var(--line);
  }

  h2 button {
    display: flex;
    align-items: center;
    gap: 7px;
    width: 100%;
    min-height: 32px;
    padding: 0 14px;
    border-radius: 9px;
    font-size: 13px;
    font-weight: 400;
  }

  .open h2 button {
    min-height: 46px;
    font-size: 15px;
  }

  h2 .icon {
    color: var(--text-muted);
  }

  .title,
  b {
    font-weight: 600;
  }

  .card:not(.open) .title {
    flex: none;
  }

  .test {
    flex: 1;
  }

  .more,
  .news,
  .facts {
    padding: 0 4px;
    overflow-wrap: anywhere;
  }

  .more {
    justify-self: start;
    min-height: 24px;
  }

  .facts {
    font-size: 12px;
  }

  @container viewer (width < 760px) {
    .answer {
      padding: 8px;
    }

    .card.open {
      grid-template-columns: minmax(0, 1fr);
    }

    .open .failed {
      border-right: 0;
      border-bottom: 1px solid var(--line);
    }

    .test {
      visibility: hidden;
    }
  }
`;
