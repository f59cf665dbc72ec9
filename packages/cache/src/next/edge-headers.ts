import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { CACHE_CONTROL } from "../http/policy.ts";
import { edgeTag, fitTags, MAX_HEADERS_BYTES, OVERFLOW_TAG, TAGS_BYTES } from "../http/tags.ts";
import type { Edge } from "../purge/edges.ts";

const SEPARATORS = { "surrogate-key": " ", "cache-tag": "," };
type TagHeader = keyof typeof SEPARATORS;

const CDN_HEADERS = ["cdn-cache-control", "cloudflare-cdn-cache-control", "surrogate-control"];

/** For the status line, and for the headers that Node.js and the compression add last. */
const LATE_BYTES = 250;

function sizeOf(headers: OutgoingHttpHeaders): number {
  let bytes = LATE_BYTES;
  for (const [name, value] of Object.entries(headers))
    for (const line of Array.isArray(value) ? value : [value]) bytes += name.length + String(line).length + 4;
  return bytes;
}

/** Keeps the response out of every shared cache. */
export function unshare(response: ServerResponse): void {
  response.setHeader("Cache-Control", CACHE_CONTROL.private);
  for (const name of CDN_HEADERS) response.removeHeader(name);
}

/** Puts a page's tags in the headers that the configured edges read, and in no other. */
export class EdgeHeaders {
  readonly #names: TagHeader[];
  readonly #allPagesKey: string;

  constructor(edges: readonly Edge[], allPagesTag: string) {
    this.#names = [...new Set(edges.map(({ kind }) => (kind === "cloudflare" ? "cache-tag" : "surrogate-key")))];
    this.#allPagesKey = edgeTag(allPagesTag);
  }

  /** The headers that carry these tags in about `bytes`. The keys that the app has set itself are kept, behind ours. */
  of(tags: readonly string[], headers: OutgoingHttpHeaders = {}, bytes = TAGS_BYTES): Record<string, string> {
    const ours = new Set([...tags.map(edgeTag), OVERFLOW_TAG, ""]);
    const entries = this.#names.map((name) => {
      const listed = String(headers[name] ?? "").split(/[ ,]+/);
      const own = listed.filter((key) => !ours.has(key));
      const keys = fitTags(tags, bytes / this.#names.length - name.length - own.join().length - 5);
      return [name, [...keys.split(" "), ...own].join(SEPARATORS[name])];
    });
    return Object.fromEntries(entries);
  }

  /**
   * Sees to it that a cached page leaves either with its tags or as `no-store`, because an edge could never purge it
   * otherwise. Next.js leaves a page's stored headers off segment prefetches and off the Pages Router's answers.
   * `tags` is false for an outdated page, and undefined if this request joined another's read.
   */
  finish(response: ServerResponse, tags: readonly string[] | false | undefined): void {
    const isPurgeable = this.#names.length === 0 || this.#tag(response, tags || undefined);
    if (tags === false || !isPurgeable || String(response.getHeader("cache-control")).includes(CACHE_CONTROL.private))
      unshare(response);
  }

  /** Returns whether the response now has its tags, within the room that its other headers leave. */
  #tag(response: ServerResponse, tags: readonly string[] | undefined): boolean {
    const headers = response.getHeaders();
    const isTagged = this.#names.every((name) => String(headers[name]).includes(this.#allPagesKey));
    if (isTagged && sizeOf(headers) <= MAX_HEADERS_BYTES) return true;
    for (const name of this.#names) response.removeHeader(name);
    if (!tags) return false;
    const room = MAX_HEADERS_BYTES - sizeOf(response.getHeaders());
    // Headers that are too large without any tag show that the proxy has more room.
    for (const [name, value] of Object.entries(this.of(tags, headers, room < 0 ? TAGS_BYTES : room)))
      response.setHeader(name, value);
    return true;
  }
}
