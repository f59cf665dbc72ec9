import { type Parameters, parseList } from "structured-headers";
import type { Fields } from "./directives";

export type Outcome = "hit" | "stale" | "revalidated" | "miss" | "bypass" | "unknown";

/** What one cache on the way says that it did. */
export interface Hop {
  cache: string;
  outcome: Outcome;
  /** Seconds of freshness left, if it says; negative once stale. */
  ttl?: number;
}

/** Cache-Status (RFC 9211), from the origin outward. A field that does not parse says nothing. */
export function parseCacheStatus(text = ""): Hop[] {
  try {
    return parseList(text).map(([cache, parameters]) => {
      const ttl = parameters.get("ttl");
      return {
        cache: nameOf(String(cache), parameters),
        outcome: outcomeOf(parameters),
        ...(typeof ttl === "number" && { ttl }),
      };
    });
  } catch {
    return [];
  }
}

/** The shop calls both tiers of an origin's cache "redis", and has a `detail` where Redis may have played no part. */
function nameOf(cache: string, parameters: Parameters): string {
  if (cache !== "redis" || !parameters.has("detail")) return cache;
  return String(parameters.get("detail")) === "memory" ? "memory" : "origin";
}

function outcomeOf(parameters: Parameters): Outcome {
  if (parameters.get("hit") === true) return Number(parameters.get("ttl")) < 0 ? "stale" : "hit";
  if (!parameters.has("fwd")) return "unknown";
  const reason = String(parameters.get("fwd"));
  if (reason === "bypass" || reason === "method") return "bypass";
  return !reason.endsWith("miss") && parameters.get("fwd-status") === 304 ? "revalidated" : "miss";
}

/** The vendors' words. The first match counts, since RefreshHit, HitStale and TCP_REFRESH_MISS each hold two. */
const WORDS: [RegExp, Outcome][] = [
  [/stale|updating|refresh_fail/i, "stale"],
  [/miss/i, "miss"],
  [/refresh|revalidated|expired_hit/i, "revalidated"],
  [/expired/i, "miss"],
  [/hit|prerender/i, "hit"],
  [/pass|dynamic|notcacheable|nocache/i, "bypass"],
];

function vendor(cache: string, text = ""): Hop[] {
  return (text.match(/[^,\s][^,]*/g) ?? []).map((member) => {
    // "Hit from cloudfront": what follows is a host's name, which may hold any of the words.
    const [word = "", , source] = member.split(/\s+/);
    const outcome = WORDS.find(([pattern]) => pattern.test(word))?.[1] ?? "unknown";
    return { cache: source ? `${cache} (${source})` : cache, outcome };
  });
}

/** Vercel and Next.js say REVALIDATED of a page that was purged and made anew, which others call a miss. */
function remade(hop: Hop): Hop {
  return hop.outcome === "revalidated" ? { ...hop, outcome: "miss" } : hop;
}

/** Varnish names the request, and on a hit also the one that stored the copy. Each Varnish on the way adds a line. */
function varnish(text = ""): Hop[] {
  return (text.match(/\d+(?: \d+)?/g) ?? []).map((ids) => ({
    cache: "Varnish",
    outcome: ids.includes(" ") ? "hit" : "miss",
  }));
}

/** Each status header with its reader, in the order in which such caches usually stand, from the origin outward. */
export const STATUS_HEADERS: Record<string, (text?: string) => Hop[]> = {
  "x-nextjs-cache": (text) => vendor("Next.js", text).map(remade),
  "x-varnish": varnish,
  "x-cache-status": (text) => vendor("nginx", text),
  "cache-status": parseCacheStatus,
  "x-vercel-cache": (text) => vendor("Vercel", text).map(remade),
  // Fastly, CloudFront, Akamai and many more.
  "x-cache": (text) => vendor("X-Cache", text),
  "akamai-cache-status": (text) => vendor("Akamai", text).reverse(),
  "cf-cache-status": (text) => vendor("Cloudflare", text),
};

export function hopsOf(fields: Fields): Hop[] {
  return Object.entries(STATUS_HEADERS).flatMap(([name, read]) => read(fields[name]));
}
