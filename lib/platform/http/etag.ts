import { hash } from "node:crypto";

/** Weak, because an edge may compress the body. */
export function weakEtag(source: string): string {
  return `W/"${hash("sha256", source, "base64url").slice(0, 22)}"`;
}

/** Weak comparison with an If-None-Match header (RFC 9110 §13.1.2). */
export function matchesEtag(ifNoneMatch: string | undefined, etag: string): boolean {
  return ifNoneMatch === "*" || Boolean(ifNoneMatch?.includes(etag.slice(etag.indexOf('"'))));
}
