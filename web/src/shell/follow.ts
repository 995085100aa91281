import type { WatchEvent } from "../../../pkg/src/watch-event.ts";
import { fetched } from "../files/gather.ts";
import type { Store, Watch } from "../state/store.ts";

/** Shows each run that `faultlens why --watch --open` announces, and says when that is no longer the latest. */
export function follow(store: Store, stream: string): void {
  if (URL.parse(stream, location.href)?.origin !== location.origin || location.protocol === "file:") {
    const message = "A page follows only the server that it came from. Run `faultlens why --watch --open`.";
    return store.refuse({ code: "unreachable", message });
  }
  // In the queue, so that a run which is still being read does not end the state that followed it.
  const show = (watch: Watch): void => void store.enqueue(async () => store.set({ watch }));
  const events = new EventSource(stream);
  events.onmessage = ({ data }: MessageEvent<string>) => {
    const event = JSON.parse(data) as WatchEvent;
    if (event.state === "done")
      void store.loader.follow(async (signal) => [await fetched(event.url, signal)]);
    else show(event);
  };
  events.onerror = () => {
    events.close();
    show({ state: "disconnected" });
  };
}
