import { type CacheControl, parse } from "@tusbar/cache-control";

export type { CacheControl };

/** The directives of a header, as they are spelled. */
export function listDirectives(header = ""): string[] {
  return (header.match(/(?:[^,"]|"[^"]*")+/g) ?? []).map((directive) => directive.trim()).filter(Boolean);
}

/**
 * Reads Cache-Control, or a header of its syntax. Of a repeated directive the parser keeps the last, and RFC 9111 wants
 * the first, so the list is reversed.
 */
export function parseCacheControl(header?: string): CacheControl {
  return parse(listDirectives(header).reverse().join());
}
