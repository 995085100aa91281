import type { ReactiveController, ReactiveControllerHost } from "lit";

/** The size of one element, kept up to date. Bind `ref(size.observe)` to it. */
export class Size implements ReactiveController {
  width = 0;
  height = 0;
  private element?: Element;
  private readonly observer: ResizeObserver;

  constructor(host: ReactiveControllerHost) {
    this.observer = new ResizeObserver(([entry]) => {
      if (!entry) return;
      ({ width: this.width, height: this.height } = entry.contentRect);
      host.requestUpdate();
    });
    host.addController(this);
  }

  readonly observe = (element?: Element): void => {
    this.observer.disconnect();
    this.element = element;
    if (element) this.observer.observe(element);
  };

  hostConnected(): void {
    this.observe(this.element);
  }

  hostDisconnected(): void {
    this.observer.disconnect();
  }
}
