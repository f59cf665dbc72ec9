import type { Result } from "./in-shop";
import type { Phase } from "./report";
import { edgeRule } from "./storage";

interface WatchStep {
  done: boolean;
  /** Why the stale phase was not seen. */
  note?: string;
}

const SKIPPED: Partial<Record<Phase, string>> = {
  revalidated:
    "The copy was renewed with no stale answer seen here: another request got it, or its stale window had passed.",
  replaced: "The page changed, so the edge replaced its copy before it was seen stale.",
  miss: "The edge had no copy, as after a purge, and fetched a new one.",
};

/** A watch ends when a copy that it has seen stale is renewed. If that phase is skipped, it says why and goes on. */
export function watchStep(result: Result, phase: Phase, sawStale: boolean): WatchStep {
  const skipped = SKIPPED[phase];
  if (!skipped || "error" in result) return { done: false };
  if (sawStale) return { done: true };
  if (edgeRule(result.storage).staleWhileRevalidate > 0)
    return { done: false, note: `${skipped} Watching the next copy.` };
  return {
    done: true,
    note: "This answer has no stale window, so the edge asks the origin as soon as its copy expires.",
  };
}
