import { useRef, useState } from "react";
import { callAdmin } from "@/components/admin/call";
import { usePoll } from "@/components/use-poll";
import type { Side } from "../addresses";
import type { Result } from "../in-shop";
import { type Sighting, sight } from "../sightings";

export interface Entry extends Sighting {
  id: number;
  /** What made the request. */
  cause: string;
  /** How many like answers in a row it stands for. */
  times: number;
}

interface History {
  /** Newest first. */
  entries: [Entry, ...Entry[]];
  askEdge(cause: string, etag?: string): Promise<Entry>;
}

const KEPT = 12;

/** Has an origin make the request, so that the browser's own cache and cookies play no part. */
export function ask(side: Side, path: string, etag?: string): Promise<Result> {
  const query = new URLSearchParams({ path, side, ...(etag && { etag }) });
  return callAdmin<Result>(`/api/inspect?${query}`).catch(({ message }: Error) => ({ error: message }));
}

const statusOf = ({ result }: Sighting): number | null => ("status" in result ? result.status : null);

/** The edge's answers for a path. Unless the caller `isPolling`, a stale one is followed up here. */
export function useHistory(path: string, first: Result, isPolling: boolean): History {
  const [entries, setEntries] = useState<History["entries"]>(() => {
    const seen = sight({ result: first, askedAt: performance.timeOrigin, receivedAt: Date.now() });
    return [{ ...seen, id: 1, cause: "First request", times: 1 }];
  });
  // Requests take turns, because an answer that overtook another would look like a younger copy.
  const latest = useRef(Promise.resolve(entries));

  async function askEdge(cause: string, etag?: string): Promise<Entry> {
    latest.current = latest.current.then(async (earlier) => {
      const [last] = earlier;
      const askedAt = Date.now();
      const seen = sight({ askedAt, result: await ask("edge", path, etag), receivedAt: Date.now() }, last);
      const repeats = last.cause === cause && last.phase === seen.phase && statusOf(last) === statusOf(seen);
      const entry = { ...seen, id: last.id + 1, cause, times: repeats ? last.times + 1 : 1 };
      return [entry, ...earlier.slice(repeats ? 1 : 0, KEPT - 1)];
    });
    const next = await latest.current;
    setEntries(next);
    return next[0];
  }

  // A stale answer sets off a renewal, so it no longer tells what the edge has.
  usePoll(entries[0].phase === "stale" && !isPolling ? 1000 : null, () => askEdge("After the stale answer"));
  return { entries, askEdge };
}
