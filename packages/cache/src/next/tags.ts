import { LRUCache } from "lru-cache";
import { type Data, TAGS_HEADER } from "./internals/pages.ts";

/** Next.js percent-encodes the characters of a tag that a header cannot carry, and only those. */
const ENCODED = /(?:%[0189A-F][0-9A-F]|%7F)+/g;

function decode(run: string): string {
  try {
    return decodeURIComponent(run);
  } catch {
    return run;
  }
}

/** The tags as `revalidateTag` names them, and also as a trigger does, which encodes nothing. */
export function withDecodedTags(tags: readonly string[]): readonly string[] {
  if (!tags.some((tag) => tag.includes("%"))) return tags;
  return [...new Set([...tags, ...tags.map((tag) => tag.replace(ENCODED, decode))])];
}

/** A page's tags arrive joined by commas. Those that hold a comma themselves are known from the page's data. */
const withCommas = new LRUCache<string, true>({ max: 50_000 });
let mostPieces = 1;

export function noteCommas(tags: readonly string[]): void {
  for (const tag of tags) {
    if (!tag.includes(",") || withCommas.get(tag)) continue;
    withCommas.set(tag, true);
    mostPieces = Math.max(mostPieces, tag.split(",").length);
  }
}

/** The kinds whose stored headers Next.js sends. */
export const hasHeaders = (data: Data): data is Extract<Data, { kind: `APP_${string}` }> =>
  data?.kind === "APP_PAGE" || data?.kind === "APP_ROUTE";

/** The tags of all that a page or a route handler has read, and of its path. */
export function listedTags(data: Data): string[] {
  const pieces = String((hasHeaders(data) && data.headers?.[TAGS_HEADER]) || "").split(",");
  const tags = pieces.filter(Boolean);
  for (let from = 0; from < pieces.length; from++) {
    for (let count = 2; count <= mostPieces; count++) {
      const joined = pieces.slice(from, from + count).join(",");
      if (withCommas.has(joined)) tags.push(joined);
    }
  }
  return tags;
}
