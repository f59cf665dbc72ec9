import { hash, timingSafeEqual } from "node:crypto";

export { tagHeaders } from "./tags.ts";

/** Whether an Accept-Encoding header names gzip, and does not refuse it with `q=0`. */
export function acceptsGzip(acceptEncoding = ""): boolean {
  return /\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))/i.test(acceptEncoding);
}

/** Weak, because an edge may compress the body. */
export function weakEtag(source: string): string {
  return `W/"${hash("sha256", source, "base64url").slice(0, 22)}"`;
}

/** Weak comparison with an If-None-Match header (RFC 9110 §13.1.2). */
export function matchesEtag(ifNoneMatch: string | undefined, etag: string): boolean {
  return ifNoneMatch === "*" || Boolean(ifNoneMatch?.includes(etag.slice(etag.indexOf('"'))));
}

/** Compares in constant time, lengths included. A secret that is not set matches nothing. */
export function sameSecret(given: string, secret: string | undefined): boolean {
  return Boolean(secret) && timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", secret ?? "", "buffer"));
}
