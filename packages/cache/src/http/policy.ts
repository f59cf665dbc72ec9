export type PolicyName = "page" | "immutable" | "short" | "live" | "private";

/** Seconds that an edge serves a page as fresh, and then as stale while it asks again. */
export interface Lifetimes {
  ttl: number;
  swr: number;
}

export interface Outcome extends Lifetimes {
  method: string;
  status: number;
  setsCookie?: boolean;
  /** Whole seconds until the answer stops being true, because a sale starts or ends. */
  validFor?: number;
}

/** Seconds that an edge may go on serving a page while every origin is down. */
export const STALE_IF_ERROR = 86_400;

export const CACHE_CONTROL = {
  page: ({ ttl, swr }: Lifetimes): string => `public, max-age=0, s-maxage=${ttl}, stale-while-revalidate=${swr}`,
  immutable: "public, max-age=31536000, immutable",
  short: "public, max-age=300",
  live: "no-store",
  private: "private, no-store",
} as const;

export function isPublic(policy: PolicyName): boolean {
  return policy !== "live" && policy !== "private";
}

export function isRead(method: string | undefined): boolean {
  return method === "GET" || method === "HEAD";
}

/** The caching headers of a response. It needs the outcome, because an error or a cookie makes any route private. */
export function policyHeaders(policy: PolicyName, outcome: Outcome): Record<string, string> {
  if (isPublic(policy) && !isShareable(outcome)) return { "Cache-Control": CACHE_CONTROL.private };
  return policy === "page" ? pageHeaders(outcome) : { "Cache-Control": CACHE_CONTROL[policy] };
}

function isShareable({ method, status, setsCookie }: Outcome): boolean {
  return isRead(method) && (status === 200 || status === 304) && !setsCookie;
}

function pageHeaders(wanted: Outcome): Record<string, string> {
  const { validFor = Number.POSITIVE_INFINITY } = wanted;
  const ttl = Math.min(wanted.ttl, validFor);
  const swr = Math.min(wanted.swr, validFor - ttl);
  const onError = Math.min(STALE_IF_ERROR, validFor - ttl);
  return {
    "Cache-Control": CACHE_CONTROL.page({ ttl, swr }),
    // s-maxage implies proxy-revalidate, which cancels stale-while-revalidate (RFC 9111 §5.2.2.10). So CDNs get the
    // same lifetimes in a header of their own, without s-maxage.
    "CDN-Cache-Control": `max-age=${ttl}, stale-while-revalidate=${swr}, stale-if-error=${onError}`,
  };
}
