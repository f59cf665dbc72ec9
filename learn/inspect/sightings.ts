import type { Result } from "./in-shop";
import { type Phase, phaseOf } from "./report";
import { edgeRule } from "./storage";

/** One answer of the edge. Times are epoch milliseconds, and the edge answered between the two. */
export interface Answered {
  result: Result;
  askedAt: number;
  receivedAt: number;
}

/** An answer, and what it shows beside the one before. */
export interface Sighting extends Answered {
  phase: Phase;
  /** What became of the earlier copy, if the edge no longer has it. */
  loss?: string;
}

const OTHER_COPY: Phase[] = ["miss", "revalidated", "renewed", "replaced"];

const LOSSES = {
  changed: "The page changed: the edge has a new copy, with a new ETag.",
  missing: "The edge no longer had its copy, as after a purge, and fetched the page again.",
  dropped: "The edge dropped its copy before the end of its lifetime, as after a purge. Another request took the miss.",
  expired: "The copy reached the end of its lifetime, and the edge renewed it.",
  outlived: "The old copy's lifetime is over, and another request has had the edge fetch a new one.",
};

export function sight(answered: Answered, before?: Answered): Sighting {
  const { result, askedAt, receivedAt } = answered;
  if ("error" in result) return { ...answered, phase: "unknown" };
  if (!before || "error" in before.result) return { ...answered, phase: result.outcome };
  const old = before.result;
  const phase = phaseOf(result, old, (askedAt - before.receivedAt) / 1000);
  if (old.age === null || !OTHER_COPY.includes(phase)) return { ...answered, phase };

  const lost = (how: keyof typeof LOSSES): Sighting => ({ ...answered, phase, loss: LOSSES[how] });
  if (old.headers.etag !== result.headers.etag) return lost("changed");
  if (phase === "miss") return lost("missing");
  if (phase === "revalidated" || old.outcome === "stale") return lost("expired");
  // The most that the old copy can have aged by the time that the new one was fetched.
  const lastAge = old.age + Math.ceil((receivedAt - before.askedAt) / 1000) - Number(result.age);
  return lost(lastAge < (edgeRule(old.storage).fresh ?? 0) ? "dropped" : "outlived");
}

/** Whether the earlier copy went in a way that its lifetime does not explain. */
export function showsPurge({ loss }: Sighting): boolean {
  return loss !== undefined && loss !== LOSSES.expired && loss !== LOSSES.outlived;
}

/** A watch ends when a copy that it has seen stale is renewed. If that phase is skipped, it says why and goes on. */
export function watchStep({ result, loss }: Sighting, sawStale: boolean): { done: boolean; note?: string } {
  if (!loss || "error" in result) return { done: false };
  if (sawStale) return { done: true, note: loss };
  return edgeRule(result.storage).staleWhileRevalidate > 0
    ? { done: false, note: `${loss} No stale answer was seen here. Watching the next copy.` }
    : { done: true, note: `${loss} It has no stale window, so it is never served stale.` };
}

/** What a price change did to the page, from the answers on either side of it. */
export function priceVerdict(before: Answered, after: Answered): string {
  const [old, now] = [before.result, after.result];
  if ("error" in old || "error" in now) return "The edge did not answer, so nothing is known of its copy.";
  if (old.headers.etag !== now.headers.etag) return "The page has a new ETag: something besides its price changed.";
  const { loss } = sight(after, before);
  if (loss || Number(now.age) <= Number(old.age)) return `The page kept its ETag. ${loss ?? ""}`;
  return `The edge kept its copy: the ETag is the same, and Age rose from ${old.age} s before the change to ${now.age} s after it.`;
}

/** What the answers since a purge show of it. */
export function purgeVerdict(sightings: readonly Sighting[]): string {
  const [first, second] = sightings.filter(showsPurge);
  if (!first) return "The purge is queued, but the edge has not been seen to drop its copy yet.";
  const seen =
    first.phase === "miss"
      ? "The edge dropped its copy, and the next request was a miss."
      : "The edge dropped its copy. Another request took the miss, so what shows here is a hit on a younger one.";
  const again =
    " It then dropped the new copy too. Varnish and CDNs are sent each purge twice, about a second apart, because a page that was on its way during the first could be stored after it.";
  return second ? seen + again : seen;
}

/** How long the edge gets to renew a copy that has expired. */
const RENEWAL_SECONDS = 3;

/**
 * Asks until the edge has a copy with `seconds` of freshness left, or half of a shorter lifetime. A request for a stale
 * copy makes the edge renew it, which resets its Age. A demonstration that began with one would seem to cause that.
 */
export async function askForFreshCopy<T extends { result: Result }>(ask: () => Promise<T>, seconds = 0): Promise<T> {
  const deadline = Date.now() + (seconds + RENEWAL_SECONDS) * 1000;
  for (;;) {
    const asked = await ask();
    const { result } = asked;
    if ("error" in result || result.age === null || Date.now() > deadline) return asked;
    const { fresh } = edgeRule(result.storage);
    if (!fresh || result.age + Math.min(seconds, fresh / 2) < fresh) return asked;
    await new Promise((resolve) => setTimeout(resolve, 250));
  }
}
