import { css } from "lit";

export const appStyles = css`
  :host {
    container: viewer / inline-size;
  }

  .app {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    overflow: hidden;
    outline: none;
  }

  .app > * {
    flex: none;
  }

  .app > :is(fl-landing, faultlens-study, .page) {
    flex: 1;
    min-height: 0;
  }

  faultlens-study {
    overflow: auto;
  }

  /* On a small screen this scrolls, so that no view is squeezed below a useful height. */
  .page {
    display: flex;
    flex-direction: column;
    overflow: hidden auto;
  }

  .page > * {
    flex: none;
  }

  /* What is shown is from before the last edit. The delay keeps a quick round from flickering. */
  .page:is(.watch-running, .watch-failed) {
    opacity: 0.45;
    transition: opacity 0.2s 0.3s;
  }

  .page > .workspace {
    display: flex;
    flex: 1 0 380px;
    contain: size;
  }

  .page > fl-answer ~ .workspace {
    flex-basis: 200px;
  }

  .view {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    min-width: 0;
    min-height: 0;
  }

  .view > * {
    overflow: hidden auto;
  }

  fl-why {
    flex: none;
    width: clamp(320px, 28cqw, 560px);
    border-left: 1px solid var(--line);
  }

  .drop-target {
    position: absolute;
    inset: 0;
    z-index: 10;
    display: grid;
    place-content: center;
    padding: 32px;
    outline: 2px dashed var(--accent);
    outline-offset: -14px;
    background: color-mix(in srgb, var(--accent-soft) 94%, transparent);
    text-align: center;
  }

  .drop-target div {
    pointer-events: none;
  }

  .drop-target h2 {
    margin-bottom: 4px;
    color: var(--accent);
    font-size: 22px;
  }

  @container viewer (width < 860px) {
    .page > .workspace,
    .page > fl-answer ~ .workspace {
      flex-basis: 480px;
      flex-direction: column;
    }

    .page > .workspace:has(fl-why) {
      flex-basis: 760px;
    }

    /* Code and the graph need the screen. The top of Why shows below them. */
    .page > .workspace:has(fl-why):has(fl-code, fl-graph) {
      flex-basis: max(760px, 100% + 200px);
    }

    fl-why {
      width: auto;
      height: max(280px, 34%);
      border-top: 1px solid var(--line-strong);
      border-left: 0;
    }
  }
`;
