import { hash } from "node:crypto";
import { QUERY_PREFIX } from "../track/tags.ts";

/** Stands in for the tags that a page's headers have no room for. Every purge names it. */
export const OVERFLOW_TAG = "~more";

/** By default, nginx answers 502 if a response's headers take more than this. */
export const MAX_HEADERS_BYTES = 4096;
/** What the tags may take of that, when the other headers are not known. */
export const TAGS_BYTES = 3000;

/** A tag as edges know it. One that a header cannot carry, such as one with a space, a comma or an accent, is hashed. */
export function edgeTag(tag: string): string {
  return /^[\w:./=@~-]{1,100}$/.test(tag) ? tag : `~${hash("sha256", tag).slice(0, 20)}`;
}

/** The tags as edges know them, separated by spaces, in about `bytes`. The first always fits. */
export function fitTags(tags: readonly string[], bytes: number): string {
  const keys = [...new Set(tags.filter((tag) => !tag.startsWith(QUERY_PREFIX)).map(edgeTag))].join(" ");
  if (keys.length <= bytes || !keys.includes(" ")) return keys;
  const end = Math.max(keys.lastIndexOf(" ", bytes - OVERFLOW_TAG.length - 1), keys.indexOf(" "));
  return `${keys.slice(0, end)} ${OVERFLOW_TAG}`;
}

/** A page's tags for any edge: Cloudflare reads `Cache-Tag`, and the others `Surrogate-Key`. */
export function tagHeaders(tags: readonly string[]): Record<"Surrogate-Key" | "Cache-Tag", string> {
  const keys = fitTags(tags, TAGS_BYTES / 2);
  return { "Surrogate-Key": keys, "Cache-Tag": keys.replaceAll(" ", ",") };
}
