import type { Result } from "./in-shop";
import { edgeRule } from "./storage";

const RETRY_MS = 250;
/** How long the edge gets to renew a copy that has expired. */
const RENEWAL_SECONDS = 3;

/** Whether the edge's copy will be stale `seconds` after this answer. One that is never fresh does not count. */
function expiresWithin(result: Result, seconds: number): boolean {
  if ("error" in result || result.age === null) return false;
  const { fresh } = edgeRule(result.storage);
  return Boolean(fresh) && result.age + seconds >= Number(fresh);
}

/**
 * Asks until the edge has a copy with `seconds` of freshness left, or half of a shorter lifetime. A request for a stale
 * copy makes the edge renew it, which resets its Age. A demonstration that began with one would seem to cause that.
 */
export async function askForFreshCopy<Asked extends { result: Result }>(
  ask: () => Promise<Asked>,
  seconds = 0,
): Promise<Asked> {
  const deadline = Date.now() + (seconds + RENEWAL_SECONDS) * 1000;
  for (;;) {
    const asked = await ask();
    const { result } = asked;
    const lifetime = "storage" in result ? (edgeRule(result.storage).fresh ?? 0) : 0;
    if (!expiresWithin(result, Math.min(seconds, lifetime / 2)) || Date.now() > deadline) return asked;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
