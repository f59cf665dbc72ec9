import { useRef, useState } from "react";
import type { Result } from "../in-shop";
import { type Phase, phaseOf } from "../report";

/** One answer of the edge. */
export interface Entry {
  id: number;
  /** What made the request. */
  cause: string;
  result: Result;
  phase: Phase;
  /** How many like answers in a row it stands for. */
  times: number;
  /** In epoch milliseconds. */
  receivedAt: number;
}

export interface History {
  /** Newest first. */
  entries: [Entry, ...Entry[]];
  add(cause: string, result: Result): Entry;
}

const KEPT = 12;

function entryOf(cause: string, result: Result, last?: Entry): Entry {
  const before = last && "status" in last.result ? last.result : undefined;
  const phase = "error" in result ? "unknown" : phaseOf(result, before);
  const repeats =
    last?.cause === cause && last.phase === phase && before?.status === ("status" in result && result.status);
  return { id: (last?.id ?? 0) + 1, cause, result, phase, times: repeats ? last.times + 1 : 1, receivedAt: Date.now() };
}

export function useHistory(first: Result): History {
  const [entries, setEntries] = useState<History["entries"]>([entryOf("First request", first)]);
  // A caller may add twice before React renders.
  const latest = useRef(entries);
  function add(cause: string, result: Result): Entry {
    const entry = entryOf(cause, result, latest.current[0]);
    latest.current = [entry, ...latest.current.slice(entry.times > 1 ? 1 : 0, KEPT - 1)];
    setEntries(latest.current);
    return entry;
  }
  return { entries, add };
}
