import { css } from "lit";

export const graphStyles = css`
  .frame {
    display: contents;
  }

  .steps {
    background: var(--surface-sunken);
  }

  .steps p {
    flex: 1 1 280px;
    align-content: center;
    min-height: 38px;
  }

  .steps .whose {
    flex-basis: 100%;
    min-height: 0;
  }

  .steps b {
    font-weight: 600;
  }

  .route {
    display: flex;
    flex: none;
    align-items: center;
    gap: 16px;
    height: 30px;
    padding: 0 12px;
    border-bottom: 1px solid var(--line);
    background: var(--surface-sunken);
    font-size: 12px;
  }

  .route p {
    flex: 1;
  }

  .route .icon {
    width: 12px;
    color: var(--text-muted);
  }

  .route code:last-of-type {
    font-weight: 600;
  }

  .viewport {
    position: relative;
    flex: 1;
    min-height: 260px;
    overflow: clip;
    cursor: grab;
    user-select: none;
  }

  .scene {
    position: absolute;
    transform-origin: 0 0;
  }

  .zoom {
    position: absolute;
    bottom: 10px;
    left: 10px;
    display: flex;
    border: 1px solid var(--line);
    border-radius: 7px;
    background: var(--surface);
  }

  .scene > svg path {
    fill: none;
    opacity: 0.38;
    transition: stroke-width 0.3s;
  }

  .scene > svg path.passing {
    opacity: 0.09;
  }

  .scene > svg .active path {
    opacity: 0.95;
  }

  .call {
    color: color-mix(in srgb, var(--accent) 28%, var(--surface));
  }

  .call.on-path {
    color: var(--accent);
  }

  .scene > svg .call path,
  .legend path {
    opacity: 1;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.5px;
  }

  .scene > svg .on-path path {
    stroke-width: 2px;
  }

  .call polygon {
    fill: currentColor;
  }

  .indirect {
    stroke-dasharray: 4 3;
  }

  .legend svg {
    color: var(--accent);
  }

  text {
    fill: var(--text);
    stroke: var(--surface);
    stroke-width: 5px;
    stroke-linejoin: round;
    paint-order: stroke;
    font-size: 11px;
    font-weight: 600;
    text-anchor: middle;
    dominant-baseline: central;
  }

  .column > * {
    position: absolute;
  }

  .column > :is(h3, p) {
    font-size: 12px;
    text-align: center;
  }

  .node {
    align-items: center;
    border: 1px solid var(--line-strong);
    background: var(--surface-raised);
  }

  .node.apart {
    border-color: var(--line);
    background: var(--surface);
    color: var(--text-muted);
  }

  .node:focus-visible {
    outline-offset: 2px;
  }

  .test {
    display: flex;
    gap: 5px;
    padding: 0 9px 0 7px;
    border-radius: 15px;
    font-size: 12px;
  }

  .test .clip {
    flex: 1;
  }

  .test:not(.apart) {
    border-color: color-mix(in srgb, var(--ink) 45%, var(--surface));
    background: var(--paper);
  }

  .test.failing {
    --ink: var(--fail);
    --paper: var(--fail-soft);
  }

  .test.passing {
    --ink: var(--pass);
    --paper: var(--pass-soft);
  }

  /* A bundle looks like a pile. */
  .folded {
    box-shadow:
      0 2px 0 var(--surface),
      0 3px 0 color-mix(in srgb, var(--ink) 45%, var(--surface));
    font-weight: 500;
  }

  .folded > .icon {
    width: 13px;
    color: var(--text-muted);
  }

  .suspect {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-content: center;
    column-gap: 8px;
    padding: 0 9px 0 15px;
    border-radius: var(--radius);
    box-shadow: inset 6px 0 var(--heat);
    line-height: 16px;
  }

  .suspect[aria-pressed="true"] {
    border-color: var(--accent);
    background: var(--accent-soft);
    box-shadow:
      inset 6px 0 var(--heat),
      0 0 0 1px var(--accent);
  }

  .suspect small {
    color: var(--text-muted);
    font-size: 11px;
  }

  .suspect b {
    color: var(--fault);
    font-weight: 600;
  }

  .suspect .changed {
    color: var(--added);
  }

  .weight {
    color: var(--accent);
    font-weight: 600;
  }

  @container viewer (width < 560px) {
    .legend,
    .wide {
      display: none;
    }
  }
`;
