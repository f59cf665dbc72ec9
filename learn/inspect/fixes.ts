import type { Fields } from "./directives";

const PRIVATE = 'headers: { "Cache-Control": "private, no-store" }';
const inConfig = (key: string, value: string): string =>
  `In next.config.ts, have headers() return { source: "/the/path", headers: [{ key: "${key}", value: "${value}" }] }.`;

/** Every finding's code, and what to do about it. */
const FIXES = {
  "personal-shared": `Keep it out of shared caches, and purge it. In a route handler, answer with ${PRIVATE}. In a page, call await connection(), and see that nothing gives the path a Cache-Control of its own.`,
  "public-cookie": `Set the cookie in a Server Action or a route of its own, or answer with ${PRIVATE}.`,
  "cacheable-error": `Give a lifetime to successes only: new Response(body, { status, ${PRIVATE} }).`,
  "rsc-payload": "Keep the _rsc parameter in the cache's key, pass the rsc header on to Next.js, and purge this URL.",
  "price-in-html":
    'Fetch the price from a no-store route, or render it after await connection() inside <Suspense>. Or tag the page with cacheTag("product:42"), and purge it by export default withCache(config) in next.config.ts.',
  "unpurgeable-html":
    "Send max-age=0 to browsers, and tags to the CDN: export default withCache(config) in next.config.ts, from @cho-pho/cache/next. Or shorten its life with cacheLife({ revalidate: 60, expire: 600 }), or with export const revalidate = 60 and expireTime: 600 in next.config.ts.",
  "hashed-short-lived": `${inConfig("Cache-Control", "public, max-age=31536000, immutable")} Next.js does so itself for /_next/static, unless it runs as next dev or a proxy replaces the header.`,
  "never-hits":
    "Have the cache store HTML at this path, and look for a Set-Cookie or Vary that stops it. If the cache is Next.js, share it between instances: export default withCache(config) in next.config.ts.",
  "campaign-splits-cache":
    "Leave utm_*, gclid and fbclid out of the cache's key. In Next.js, read them in the browser with useSearchParams().",
  "vary-cookie": "Drop Vary: Cookie, and fetch what is personal from a private route, in a Client Component.",
  "immutable-unhashed": 'Drop immutable, or let the build hash the name: import logo from "./logo.png".',
  "s-maxage-defeats-swr": inConfig("CDN-Cache-Control", "max-age=60, stale-while-revalidate=600"),
  "private-overridden": "Remove CDN-Cache-Control and Surrogate-Control from this response, or set them to no-store.",
  "no-lifetime": `Say how long it may be kept. ${inConfig("Cache-Control", "public, max-age=300")}`,
  "unreadable-cdn-cache-control": 'Write it in lower case, with no space around "=": max-age=60, stale-if-error=600.',
  "conditional-ignored": "Answer 304 when the validator matches. For Next.js's pages, keep generateEtags: true.",
  redirect: "Inspect the target too, and link to it directly.",
  "header-not-sent": "Run the same command on the origin's own address, with no cache in front of it.",
  "no-answer": "See the site's log for this URL, or allow it longer with --timeout.",
  "unexpected-policy":
    'Change the file if the new policy is meant. Otherwise, "use cache" with cacheLife() shares a page, await connection() makes it private, and headers() in next.config.ts sets any other policy.',
  "policy-unchecked":
    "Name a full path in the file, raise --max-urls, or allow the path to cho-pho-audit in robots.txt. Remove the pattern if its route is gone.",
} as const;

export type Code = keyof typeof FIXES;

/** What to do in place of the usual fix when the header is Next.js's own, and so is in no file of the app. */
const PRERENDERED_FIXES: Partial<Record<Code, string>> = {
  "personal-shared":
    "A check or a rewrite in proxy.ts does not change that. Call await connection() in the page, which makes it private, and purge it.",
  "public-cookie": "Set the cookie in a Server Action or a route of its own, or call await connection() in the page.",
  "cacheable-error": "Call await connection() before notFound(), or shorten the page's life with cacheLife().",
  "s-maxage-defeats-swr": FIXES["s-maxage-defeats-swr"],
  "unpurgeable-html": FIXES["unpurgeable-html"],
};

/** All that Next.js ever writes on a route that it has prerendered. */
const PRERENDERED = /^s-maxage=\d+(?:, stale-while-revalidate=\d+)?$/;

export function fixFor(code: Code, fields: Fields = {}): string {
  const isNextJs = fields["x-nextjs-cache"] ?? fields["x-nextjs-prerender"];
  const fix = isNextJs && PRERENDERED.test(fields["cache-control"] ?? "") && PRERENDERED_FIXES[code];
  return fix ? `Next.js sets this Cache-Control itself on a route that it prerenders. ${fix}` : FIXES[code];
}
