import type { IncomingMessage, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { EdgeStats } from "@/lib/platform/edge-protocol";
import { Problem } from "@/lib/platform/http/problem";
import type { Cache, Fill } from "./cache";
import { deliver, deliverHit } from "./deliver";
import { ageOf, variantOf } from "./entry";
import { refuse } from "./headers";

/** How long a visitor waits for an origin when the edge has a page that stale-if-error allows. */
const PATIENCE_MS = 3000;

interface Lookup {
  cache: Cache;
  stats: EdgeStats;
  /** The path and the parameters that the route uses: the cache key, and what the origin is asked for. */
  url: string;
  request: IncomingMessage;
  response: ServerResponse;
}

/** Answers a GET or HEAD of a public route. Nothing that a visitor sends can force a miss or stretch a lifetime. */
export function serve(lookup: Lookup): void {
  const { cache, stats, url, request, response } = lookup;
  const entry = cache.store.get(url, request.headers);
  if (entry?.limits) {
    const { fresh, whileRevalidating, onError } = entry.limits;
    const age = ageOf(entry);
    if (age < whileRevalidating || (age < onError && !cache.origins.anyHealthy)) {
      // If this refresh fails, the next visitor starts another.
      if (age >= fresh && !cache.joinable(url)) cache.fill(url, request).catch(() => {});
      stats.hits++;
      deliverHit(request, response, entry, fresh);
      return;
    }
  }
  forward(lookup, entry ? "fwd=stale" : "fwd=uri-miss").catch((error) => response.destroy(error));
}

async function forward(lookup: Lookup, reason: string): Promise<void> {
  const { stats, request, response } = lookup;
  const filling = joinOrFill(lookup).catch((error: unknown) => {
    if (error instanceof Problem) return error;
    throw error;
  });
  if (reason === "fwd=stale") {
    const early = await Promise.race([filling, sleep(PATIENCE_MS, null, { ref: false })]);
    const failed = early === null || (early instanceof Problem ? early : early.entry).status >= 500;
    if (failed && serveOnError(lookup)) return;
  }
  const fill = await filling;
  stats.misses++;
  if (fill instanceof Problem) return refuse(response, fill, { "Cache-Status": `edge; ${reason}` });
  const renewal = fill.originStatus === 304 ? "; fwd-status=304" : "";
  deliver(
    request,
    response,
    fill.entry,
    reason + renewal + (fill.collapsed ? "; collapsed" : fill.stored ? "; stored" : ""),
  );
}

async function joinOrFill({ cache, url, request }: Lookup): Promise<Fill & { collapsed?: true }> {
  const joinable = cache.joinable(url);
  if (joinable) {
    const fill = await joinable;
    const { limits, vary, variant } = fill.entry;
    // An answer that may not be stored may not be shared either.
    if (limits && variantOf(vary, request.headers) === variant) return { ...fill, collapsed: true };
  }
  return cache.fill(url, request);
}

/** Looks the page up afresh, because it may have been purged during the wait. */
function serveOnError({ cache, stats, url, request, response }: Lookup): boolean {
  const entry = cache.store.get(url, request.headers);
  if (!entry?.limits || ageOf(entry) >= entry.limits.onError) return false;
  stats.hits++;
  deliverHit(request, response, entry, entry.limits.fresh);
  return true;
}
