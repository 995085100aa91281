import { fetched } from "../files/gather.ts";
import type { Store } from "../state/store.ts";

/** Shows each run that a stream of server-sent events names, as `faultlens why --watch --open` sends them. */
export function follow(store: Store, stream: string): void {
  if (URL.parse(stream, location.href)?.origin !== location.origin || location.protocol === "file:") {
    const message = "A page follows only the server that it came from. Run `faultlens why --watch --open`.";
    return store.refuse({ code: "unreachable", message });
  }
  const events = new EventSource(stream);
  events.onmessage = ({ data }: MessageEvent<string>) =>
    void store.loader.follow(async (signal) => [await fetched(data, signal)]);
  events.onerror = () => {
    events.close();
    store.set({ notice: { text: "The watch has ended, so this page shows its last run." } });
  };
}
