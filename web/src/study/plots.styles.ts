import { css } from "lit";

export const plots = css`
  .plots {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 420px), 1fr));
    gap: 28px 40px;
  }

  figure {
    display: flex;
    flex-direction: column;
    gap: 10px;
    margin: 0;
  }

  text {
    fill: var(--text-muted);
    font-size: 11px;
  }

  .grid {
    stroke: var(--line);
  }

  .curve {
    fill: none;
    stroke-width: 2;
  }

  .legend,
  .legend li {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: center;
    gap: 6px;
    font-size: 12px;
  }

  ul.legend {
    column-gap: 16px;
  }

  .swatch {
    width: 12px;
    height: 12px;
    border-radius: 3px;
  }

  .bands {
    display: grid;
    flex: 1;
    grid-template-columns: fit-content(40%) 1fr;
    align-content: space-evenly;
    align-items: center;
    gap: 4px 12px;
  }

  .bands dd {
    display: flex;
    gap: 2px;
    font-size: 12px;
    line-height: 30px;
    text-align: center;
  }

  .bands span {
    flex-basis: 0;
    border-radius: 3px;
  }

  .band-0 {
    background: light-dark(#2f2d96, #c9cbff);
    color: var(--on-accent);
  }

  .band-1 {
    background: light-dark(#5c5bd6, #9295f2);
    color: var(--on-accent);
  }

  .band-2 {
    background: light-dark(#a3a3ee, #5355ad);
  }

  .band-3 {
    background: light-dark(#d5d5fa, #363870);
  }

  .band-4 {
    background: var(--heat-none);
  }
`;
