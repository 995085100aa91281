interface Labelled<T> {
  value: T;
  /** What the user did to get here. */
  label: string;
}

/** A value with undo and redo. Immutable, so that a change which the engine refuses is simply not kept. */
export class History<T> {
  private constructor(
    private readonly steps: readonly Labelled<T>[],
    private readonly position: number,
    readonly value: T,
  ) {}

  static of<T>(value: T): History<T> {
    return new History([{ value, label: "" }], 0, value);
  }

  /** What `undo` would take back, if anything. */
  get undoLabel(): string | undefined {
    return this.position > 0 ? this.steps[this.position]?.label : undefined;
  }

  /** What `redo` would do again, if anything. */
  get redoLabel(): string | undefined {
    return this.steps[this.position + 1]?.label;
  }

  push(value: T, label: string): History<T> {
    return new History(
      [...this.steps.slice(0, this.position + 1), { value, label }],
      this.position + 1,
      value,
    );
  }

  undo(): History<T> {
    return this.at(this.position - 1);
  }

  redo(): History<T> {
    return this.at(this.position + 1);
  }

  /** Changes every value, past and undone ones too. */
  map(change: (value: T) => T): History<T> {
    const steps = this.steps.map(({ value, label }) => ({ value: change(value), label }));
    return new History(steps, this.position, steps[this.position]?.value ?? this.value);
  }

  private at(position: number): History<T> {
    const step = this.steps[position];
    return step ? new History(this.steps, position, step.value) : this;
  }
}
