import { setTimeout as sleep } from "node:timers/promises";
import type { Cache } from "../cache.ts";
import { EVERYTHING } from "../config.ts";
import { POLL_MS } from "../invalidator.ts";
import { listTags } from "./explain.ts";

/** Prints each invalidation from now on, until the signal aborts. The cache relays them too, as the app may be idle. */
export async function watch(cache: Cache, print: (line: string) => void, signal: AbortSignal): Promise<void> {
  const { history, isFresh } = cache.reader({ leaseMs: 0, waitMs: 0, frozen: false }).context;
  const stamped = (text: string): void => print(`${new Date().toISOString()} ${text}`);
  await cache.ready();
  const record = history.record.bind(history);
  history.record = (tags) => {
    record(tags);
    stamped(tags.includes(EVERYTHING) ? "everything" : listTags(tags));
  };
  print("Watching for invalidations. Ctrl-C stops.");
  for (let { epoch } = history; !signal.aborted; await sleep(POLL_MS)) {
    // Asking keeps the cache from falling idle.
    isFresh();
    if (epoch !== history.epoch) stamped("everything, because a new epoch has begun");
    epoch = history.epoch;
  }
}
