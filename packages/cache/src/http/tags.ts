import { hash } from "node:crypto";

/** Stands in for the tags that a page's headers have no room for. Every purge names it. */
export const OVERFLOW_TAG = "~more";

/** Varnish allows a header 8 kB, and Node.js allows all of a response's headers 16 kB. */
const MAX_HEADER_BYTES = 4000;

/** A tag as edges know it. One that a header cannot carry, such as one with a space, a comma or an accent, is hashed. */
export function edgeTag(tag: string): string {
  return /^[\w:./=@~-]{1,100}$/.test(tag) ? tag : `~${hash("sha256", tag).slice(0, 20)}`;
}

/** A page's tags as edges read them: Cloudflare from `Cache-Tag`, the others from `Surrogate-Key`. The first always fits. */
export function tagHeaders(tags: readonly string[]): Record<"Surrogate-Key" | "Cache-Tag", string> {
  let keys = [...new Set(tags.map(edgeTag))].join(" ");
  if (keys.length > MAX_HEADER_BYTES)
    keys = `${keys.slice(0, keys.lastIndexOf(" ", MAX_HEADER_BYTES))} ${OVERFLOW_TAG}`;
  return { "Surrogate-Key": keys, "Cache-Tag": keys.replaceAll(" ", ",") };
}
