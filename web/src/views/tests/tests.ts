import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { ref } from "lit/directives/ref.js";
import { keyOf } from "../../ui/key.ts";
import { endFocus, markAs, resetTests } from "../../state/edits.ts";
import type { Session } from "../../state/session.ts";
import type { Snapshot } from "../../state/snapshot.ts";
import { counted, grouped, matcher } from "../../ui/format.ts";
import { icon } from "../../ui/icons.ts";
import { memo } from "../../ui/memo.ts";
import { button, once, outcomeMark, placeholder, prose, searchField, segmented } from "../../ui/parts.ts";
import { gridStyles, VirtualRows } from "../../ui/virtual-rows.ts";
import { EMPTY_FOCUS, hasEmptyFocus, View } from "../view.ts";
import { actionsFor, isCounted, ROLES, type TestAction, type TestRow, testRows } from "./rows.ts";
import { testsStyles } from "./tests.styles.ts";

const FILTERS = {
  All: () => true,
  Failing: ({ role }: TestRow) => role === "failing",
  Passing: ({ role }: TestRow) => role === "passing",
  "Set aside": (test: TestRow) => !isCounted(test),
};
type Filter = keyof typeof FILTERS;

/** Every test, and the ways to change the part that it plays. */
@customElement("fl-tests")
export class TestsView extends View {
  static override styles = [View.styles, gridStyles, testsStyles];

  @state() private search = "";
  @state() private filter: Filter = "All";
  private readonly rows = new VirtualRows(this, 32);
  private readonly tests = memo(testRows);
  private shown: TestRow[] = [];
  private asked?: number;

  /** By the roles that the run was loaded with, so that no row moves from under the pointer when it is changed. */
  private readonly order = memo(({ tests = [] }: Session) => {
    const roles = Object.keys(ROLES);
    return roles.flatMap((role) => tests.filter((test) => test.role === role).map(({ id }) => id));
  });

  /** The tests that have been listed since the view was opened, or its search or filter changed. */
  private listed = new Set<number>();

  /** A test that an edit takes out of the filter keeps its row, so that the same key takes the edit back. */
  private readonly arrange = memo(
    (snapshot: Snapshot, search: string, filter: Filter, listed: Set<number>) => {
      const [tests, matches] = [this.tests(snapshot), matcher(search)];
      for (const test of tests)
        if (FILTERS[filter](test) && matches(`${test.name} ${test.file ?? ""}`)) listed.add(test.id);
      return this.order(snapshot.session).flatMap((id) => (listed.has(id) && tests[id]) || []);
    },
  );

  override connectedCallback(): void {
    super.connectedCallback();
    this.listed = new Set();
  }

  protected override forgetIds(): void {
    this.listed = new Set();
  }

  private get position(): number {
    return Math.max(
      0,
      this.shown.findIndex(({ id }) => id === this.store.state.test),
    );
  }

  protected override willUpdate(changed: PropertyValues): void {
    const { test, snapshot } = this.store.state;
    if (!snapshot?.session.tests) return;
    // Another view has asked for a test that the filters hide.
    if (test !== this.asked && !this.shown.some(({ id }) => id === test))
      [this.search, this.filter] = ["", "All"];
    this.asked = test;
    if (changed.has("search") || changed.has("filter")) this.listed = new Set();
    this.shown = this.arrange(snapshot, this.search, this.filter, this.listed);
  }

  protected override updated(): void {
    if (this.revealed !== this.store.state.test) requestAnimationFrame(() => this.rows.reveal(this.position));
    this.revealed = this.store.state.test;
  }

  private keydown(event: KeyboardEvent): void {
    const target = this.shown[this.rows.navigate(event, this.position) ?? -1];
    if (target) return this.store.set({ test: target.id });
    const action = actionsFor(this.shown.slice(this.position, this.position + 1)).find(
      ({ key }) => key === keyOf(event),
    );
    if (action) event.preventDefault();
    if (action && !event.repeat) this.store.edit(action.edit);
  }

  override render(): unknown {
    const { snapshot } = this.store;
    if (!snapshot?.session.tests) return nothing;
    const tests = this.tests(snapshot);
    const { failed, passed, setAside } = snapshot.summary.tests;
    const counts = { All: tests.length, Failing: failed, Passing: passed, "Set aside": setAside };
    const filters = Object.entries(counts).map(([value, count]) => ({
      value: value as Filter,
      label: `${value} ${grouped(count)}`,
    }));
    const { setAside: aside, restored, outcomes, focus } = snapshot.selection;
    const changed = [aside, restored, outcomes, focus].some((list) => list?.length);
    const current = this.shown[this.position];
    return html`<div class="toolbar">
        ${searchField("Filter by title or file", this.search, (text) => (this.search = text), this.focusContent)}
        ${segmented("Show", filters, this.filter, (filter) => (this.filter = filter))}
        <span class="spacer"></span>
        ${changed ? html`<button class="button" @click=${() => this.store.edit(resetTests)}>Reset</button>` : nothing}
      </div>
      ${this.renderAdvice(snapshot, tests)}
      ${this.search && this.shown.length > 1 ? html`<div class="toolbar bulk"><span class="muted">All ${grouped(this.shown.length)} matches:</span>${actionsFor(this.shown).map((action) => this.renderAction(action))}</div>` : nothing}
      <div
        role="grid"
        aria-label="Tests"
        tabindex="0"
        aria-rowcount=${this.shown.length + 1}
        aria-activedescendant=${this.rows.activeId(this.position) ?? nothing}
        ?hidden=${!current}
        ${ref(this.rows.scroller)}
        @keydown=${this.keydown}
      >
        <div role="row" class="head" aria-rowindex="1">
          <div role="columnheader">Test</div>
          <div role="columnheader">Counts as</div>
        </div>
        ${this.rows.render(this.shown, (test, index) => this.renderRow(test, index, test === current))}
      </div>
      ${current ? this.renderDetails(current) : placeholder("No match", "No test passes these filters.")}`;
  }

  private renderAdvice(snapshot: Snapshot, tests: TestRow[]): unknown {
    const advice = (text: unknown, action: unknown = nothing): TemplateResult =>
      html`<div class="notice warning">
        ${icon("warning")}
        <p class="spacer">${text}</p>
        ${action}
      </div>`;
    if (hasEmptyFocus(snapshot))
      return advice(
        EMPTY_FOCUS,
        button("Rank all failures", () => this.store.edit(endFocus)),
      );
    if (snapshot.obstacle) return advice(prose(snapshot.obstacle.message));
    const unknown = tests.filter(({ outcome }) => outcome === "unknown").map(({ id }) => id);
    if (unknown.length === 0) return nothing;
    return advice(
      `No outcome is known for ${counted(unknown.length, "test")}, which the ranking leaves out.`,
      button("Mark the rest as passed", () => this.store.edit(markAs("passed", unknown))),
    );
  }

  private renderRow(test: TestRow, index: number, selected: boolean): TemplateResult {
    const known = test.outcome === "failed" || test.outcome === "passed";
    const badges = [
      test.group && `cause ${test.group}`,
      test.flipped && "marked by you",
      test.flaky && "flaky",
      test.hook && "set-up failure",
    ];
    return html`<div
      role="row"
      id="row-${index}"
      aria-rowindex=${index + 2}
      aria-selected=${selected}
      class=${isCounted(test) ? "" : "aside"}
      @click=${() => this.store.set({ test: test.id })}
    >
      <div role="gridcell" class="title">
        ${known ? outcomeMark(test.outcome === "failed") : icon("aside")}
        <span class="clip" title=${test.name}>${test.name}</span>
        ${badges.map((badge) => (badge ? html`<span class="badge">${badge}</span>` : nothing))}
      </div>
      <div role="gridcell" class=${test.role === "failing" ? "fail" : "muted"}>${ROLES[test.role]}</div>
    </div>`;
  }

  private renderDetails(test: TestRow): TemplateResult {
    const { message = "", stack = "" } = test.error ?? {};
    const error = stack.includes(message) ? stack : `${message}\n${stack}`.trim();
    return html`<section class="details" aria-label="Selected test">
      <header>
        <p><b>${test.name}</b> <span class="muted">${test.file}</span></p>
        <div>${actionsFor([test]).map((action) => this.renderAction(action))}</div>
      </header>
      ${error ? html`<pre tabindex="0">${error}</pre>` : nothing}
    </section>`;
  }

  private renderAction({ label, icon: name, key, edit }: TestAction): TemplateResult {
    return html`<button
      class="button"
      title="${edit.label} (${key})"
      @click=${once(() => this.store.edit(edit))}
    >
      ${icon(name)} ${label}
    </button>`;
  }
}
