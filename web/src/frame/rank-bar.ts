import { css, html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { endFocus } from "../state/edits.ts";
import { LEVELS } from "../state/options.ts";
import type { Snapshot } from "../state/snapshot.ts";
import { menu } from "../styles/menu.ts";
import { arrowsThrough } from "../ui/arrows.ts";
import { counted, grouped } from "../ui/format.ts";
import { icon } from "../ui/icons.ts";
import { segmented } from "../ui/parts.ts";
import type { Popover } from "../ui/popover.ts";
import { StoreElement } from "../ui/store-element.ts";
import "./options-menu.ts";
import type { TechniquePicker } from "./technique-picker.ts";
import "./technique-picker.ts";

const LEVEL_LABELS = { function: "Functions", statement: "Statements", file: "Files" };

/** What is ranked, by which technique, and against which tests. */
@customElement("fl-rank-bar")
export class RankBar extends StoreElement {
  static override styles = [
    StoreElement.styles,
    menu,
    css`
      .toolbar {
        column-gap: 8px;
      }

      #groups .button {
        max-width: 280px;
        padding-right: 6px;
      }

      #groups .narrowed {
        border-color: var(--accent);
        background: var(--accent-soft);
      }

      button.badge {
        font-size: 12px;
        line-height: 24px;
        border-radius: 12px;
        padding: 0 10px;
      }

      .totals {
        gap: 10px;
        font-variant-numeric: tabular-nums;
      }

      .totals .icon {
        width: 14px;
      }

      @container viewer (width < 600px) {
        .toolbar,
        .totals {
          column-gap: 4px;
        }

        .segmented button {
          padding: 0 6px;
        }

        .word {
          font-size: 0;
        }
      }

      /* They would take a line of their own, and the Tests view has them. */
      @container viewer (width < 440px) {
        .totals {
          display: none;
        }
      }

      @container viewer (width < 1000px) {
        .wide {
          display: none;
        }

        #groups .button {
          max-width: 190px;
        }
      }
    `,
  ];

  showTechniques(): void {
    this.find<TechniquePicker>("fl-technique-picker")?.show();
  }

  override render(): unknown {
    const { store } = this;
    const { snapshot } = store;
    if (!snapshot) return nothing;
    const { passed, failed, setAside } = snapshot.summary.tests;
    const fault = snapshot.ranked?.suspects.find((suspect) => suspect.faulty);
    const levels = LEVELS.map((value) => {
      const disabled = !snapshot.session.hasLevel(value);
      return {
        value,
        label: LEVEL_LABELS[value],
        disabled,
        title: disabled ? `This run has no ${value} counts. "faultlens record" records them.` : undefined,
      };
    });
    const showFault = (): void =>
      store.set({
        picked: fault?.id,
        place: undefined,
        view: store.selected === fault ? "compare" : store.state.view,
      });
    return html`<div class="toolbar">
      <span class="muted wide">Rank</span>
      ${segmented("Level", levels, store.state.options.level, (level) => store.setOptions({ level }))}
      <span class="muted wide">by</span>
      <fl-technique-picker .store=${store}></fl-technique-picker>
      ${snapshot.ranked?.weights ? html`<span class="muted">counting ${snapshot.ranked.weights}</span>` : nothing}
      <fl-options-menu .store=${store}></fl-options-menu>
      ${this.renderGroups(snapshot)}
      <span class="spacer"></span>
      ${fault ? html`<button class="badge fault" title="Select it; then compare its rank under every technique" @click=${showFault}>Known fault: rank ${grouped(fault.rank)}</button>` : nothing}
      <button class="button quiet totals" title="Show the tests" @click=${() => store.show("tests")}>
        <span class="fail">${icon("cross")} ${grouped(failed)} <span class="word">failing</span></span>
        <span class="pass">${icon("check")} ${grouped(passed)} <span class="word">passing</span></span>
        ${setAside > 0 ? html`<span class="wide">${grouped(setAside)} set aside</span>` : nothing}
      </button>
    </div>`;
  }

  private renderGroups({ groups, selection, session, cause }: Snapshot): unknown {
    const { focus = [], failing = [] } = selection;
    const hasFocus = focus.length > 0 || failing.length > 0;
    if (groups.length < 2 && !hasFocus) return nothing;
    const current = groups.length > 1 ? cause.group : undefined;
    const choose = (choice: number | "all"): void => {
      this.find<Popover>("#groups")?.hide();
      if (choice === "all") this.store.edit(endFocus);
      this.store.showCause(choice);
    };
    const item = (choice: number | "all", isCurrent: boolean, name: string, line: string): TemplateResult =>
      html`<button class="item" aria-current=${isCurrent} @click=${() => choose(choice)}>
        <b>${name}</b> <small>${line}</small>
      </button>`;
    const focused = focus.length === 1 ? session.testName(focus[0] ?? 0) : "chosen failures";
    const label = current
      ? `cause ${current.group}: ${current.name}`
      : hasFocus
        ? focused
        : `all failures (${groups.length} causes)`;
    const listed = groups.length > 1 ? groups : [];
    return html`<span class="muted wide">for</span>
      <fl-popover id="groups" label="Causes" width="480">
        <button
          slot="trigger"
          class="button ${current || hasFocus ? "narrowed" : ""}"
          aria-label="Failures: ${label}"
        >
          <span class="clip">${label}</span>${icon("down")}
        </button>
        <div class="menu" @keydown=${arrowsThrough(".item")}>
          ${item("all", !current && !hasFocus, "All failures", "Best when the tests fail for one reason")}
          ${listed.length > 0 ? html`<h3>Failures that probably share a cause</h3>` : nothing}
          ${listed.map((one) => item(one.group, one.group === current?.group, one.name, `Cause ${one.group} · ${counted(one.tests.length, "failing test")}`))}
        </div>
      </fl-popover>`;
  }
}
