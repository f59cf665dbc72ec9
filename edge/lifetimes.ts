import { parseCacheControl } from "@/lib/platform/http/cache-control";
import { type Fields, field } from "./headers";

/** The ages, in seconds, up to which a stored answer may be served. */
export interface Limits {
  fresh: number;
  whileRevalidating: number;
  onError: number;
}

/** How long a shared cache may use an answer, or null if it may not store it. Nothing is stored on a guess. */
export function limitsOf(fields: Fields): Limits | null {
  const general = parseCacheControl(field(fields, "cache-control"));
  // RFC 9213: the targeted field takes the place of Cache-Control. To be safe, a ban in either one holds.
  const rules = fields["cdn-cache-control"] ? parseCacheControl(field(fields, "cdn-cache-control")) : general;
  const banned = [general, rules].some((header) => header.private || header.noStore || header.noCache);
  const fresh = rules.sharedMaxAge ?? rules.maxAge;
  if (banned || fresh === null || fields["set-cookie"] || field(fields, "vary").includes("*")) return null;
  return {
    fresh,
    whileRevalidating: fresh + (rules.staleWhileRevalidate ?? 0),
    onError: fresh + (rules.staleIfError ?? 0),
  };
}
