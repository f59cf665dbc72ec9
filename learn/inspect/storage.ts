import { type CacheControl, parseCacheControl } from "@/lib/platform/http/cache-control";
import { type Fields, FOREVER, parseDate, parseNames, parseTargeted } from "./directives";

/** What one kind of cache may do with a response. Times are in seconds. */
export interface Rule {
  stores: boolean;
  /** Null if nothing says, and the cache may guess. */
  fresh: number | null;
  staleWhileRevalidate: number;
  staleIfError: number;
}

export interface Storage {
  browser: Rule;
  /** A proxy or CDN that reads Cache-Control as RFC 9111 says. */
  shared: Rule;
  /** Only with CDN-Cache-Control. */
  cdn?: Rule;
  /** Only with a lifetime or a ban in Surrogate-Control, which Fastly prefers to Cache-Control. */
  surrogate?: Rule;
  /** Only with Surrogate-Control, which Varnish's built-in rules read in a way of their own. */
  varnish?: Rule;
}

const NEVER: Rule = { stores: false, fresh: 0, staleWhileRevalidate: 0, staleIfError: 0 };

/**
 * The statuses that a cache may store with no lifetime given (RFC 9110 §15.1). A 304 stands for the 200 that it
 * confirms.
 */
const STORED_BY_DEFAULT = new Set([200, 203, 204, 206, 300, 301, 304, 308, 404, 405, 410, 414, 501]);

/** Varnish's `default_ttl`, and the statuses that it stores with no lifetime given. */
const VARNISH_TTL = 120;
const STORED_BY_VARNISH = new Set([200, 203, 204, 300, 301, 304, 404, 410, 414]);

/** Who may store an answer to a GET, and for how long (RFC 9111 §3 and §4.2). */
export function storageOf(status: number, fields: Fields): Storage {
  if (parseNames(fields.vary).includes("*")) return { browser: NEVER, shared: NEVER };
  const general = parseCacheControl(fields["cache-control"]);
  const targeted = parseTargeted(fields["cdn-cache-control"]);
  const surrogate = parseCacheControl(fields["surrogate-control"]);
  // Surrogate-Control has other uses, such as asking for ESI, which leave Cache-Control in charge.
  const surrogateDecides = surrogate.maxAge !== null || surrogate.noStore;
  const shared = lenientRule(status, fields);
  return {
    browser: ruleOf(status, general, false, secondsToExpiry(fields)),
    // s-maxage implies proxy-revalidate, which forbids every stale answer (RFC 9111 §5.2.2.10).
    shared: general.sharedMaxAge === null ? shared : { ...shared, staleWhileRevalidate: 0, staleIfError: 0 },
    ...(targeted && { cdn: ruleOf(status, targeted, true, null) }),
    ...(surrogateDecides && { surrogate: ruleOf(status, surrogate, true, null) }),
    ...(fields["surrogate-control"] !== undefined && {
      varnish: surrogate.noStore ? NEVER : varnishRule(status, fields),
    }),
  };
}

/** The rule of a shared cache that serves stale answers in spite of s-maxage, as many do, the shop's edges among them. */
export function lenientRule(status: number, fields: Fields): Rule {
  return ruleOf(status, parseCacheControl(fields["cache-control"]), true, secondsToExpiry(fields));
}

/** The rule that an edge most likely follows. */
export function edgeRule({ cdn, surrogate, shared }: Storage): Rule {
  return cdn ?? surrogate ?? shared;
}

function ruleOf(status: number, rules: CacheControl, shared: boolean, expires: number | null): Rule {
  // With a list of fields, as in private="Set-Cookie", a directive is about those fields alone.
  const isPrivate = rules.private && !rules.privateFields;
  if (rules.noStore || (shared && isPrivate)) return NEVER;
  const fresh = (shared ? rules.sharedMaxAge : null) ?? rules.maxAge ?? expires;
  if (fresh === null && !rules.public && !isPrivate && !STORED_BY_DEFAULT.has(status)) return NEVER;
  if (rules.noCache && !rules.noCacheFields) return { ...NEVER, stores: true };
  const neverStale = rules.mustRevalidate || (shared && rules.proxyRevalidate);
  const stale = (seconds: number | null): number => (neverStale ? 0 : Math.min(seconds ?? 0, FOREVER));
  return {
    stores: true,
    fresh: fresh && Math.min(fresh, FOREVER),
    staleWhileRevalidate: stale(rules.staleWhileRevalidate),
    staleIfError: stale(rules.staleIfError),
  };
}

/** Varnish takes no lifetime from Surrogate-Control, and any such header makes it ignore the bans in Cache-Control. */
function varnishRule(status: number, fields: Fields): Rule {
  const { sharedMaxAge, maxAge, staleWhileRevalidate } = parseCacheControl(fields["cache-control"]);
  const given = sharedMaxAge ?? maxAge ?? secondsToExpiry(fields);
  const fresh = STORED_BY_VARNISH.has(status) ? (given ?? VARNISH_TTL) : status === 302 || status === 307 ? given : 0;
  if (!fresh || fields["set-cookie"] !== undefined) return NEVER;
  return {
    stores: true,
    fresh: Math.min(fresh, FOREVER),
    staleWhileRevalidate: staleWhileRevalidate ?? 0,
    staleIfError: 0,
  };
}

function secondsToExpiry({ expires, date }: Fields): number | null {
  if (expires === undefined) return null;
  return Math.max(0, Math.round(((parseDate(expires) ?? 0) - (parseDate(date) ?? Date.now())) / 1000));
}
