import type { PolicyName } from "@cho-pho/cache/policy";
import { splitUrl } from "@/lib/platform/http/split-url";
import { priceQuery } from "@/lib/pricing/price-tags";
import { matchRoute, pathTo } from "@/lib/routes";

/** The requests of one kind that a page causes. */
export interface Resources {
  kind: string;
  policy: PolicyName;
  paths: [string, ...string[]];
}

const KINDS: [string, RegExp][] = [
  ["Prices", /^\/api\/prices/],
  ["Pictures", /^\/img\//],
  ["Scripts", /^\/_next\/.*\.js$/],
  ["Styles", /^\/_next\/.*\.css$/],
  ["Fonts", /^\/_next\/.*\.woff2$/],
  ["Drawings", /^\/_next\/.*\.svg$/],
  ["Social image", /^\/og\//],
  ["Icon", /^\/icon\.svg/],
];

/** The one price request that a page's script makes. */
export function pricesPathIn(html: string): string | null {
  const tags = new Set(Array.from(html.matchAll(/ data-price="(g?\d+)"/g), ([, tag = ""]) => tag));
  const filter = / data-filter="([^"]+)"/.exec(html)?.[1]?.replaceAll("&amp;", "&");
  return tags.size > 0 ? pathTo("prices", "en") + priceQuery([...tags], filter) : null;
}

/** Reads the shop's own markup, in which React has escaped every quote that is not an attribute's. */
export function resourcesIn(html: string, publicUrl: string): Resources[] {
  const loaded = html.replace(/<script [^<>]*noModule[^<>]*>/gi, "");
  const named = Array.from(loaded.matchAll(/ (?:src|srcset|href|content)="([^"]+)"/gi), ([, value = ""]) => value);
  const urls = named.flatMap((value) => value.replaceAll(publicUrl, "").split(" "));
  const all = [...new Set([pricesPathIn(html) ?? "", ...urls])];
  return KINDS.flatMap(([kind, pattern]) => {
    const [first, ...rest] = all.filter((path) => pattern.test(path) && matchRoute(splitUrl(path)[0]));
    return first ? [{ kind, policy: policyOf(first), paths: [first, ...rest] }] : [];
  });
}

export function policyOf(path: string): PolicyName {
  return matchRoute(splitUrl(path)[0])?.route.policy ?? "private";
}
