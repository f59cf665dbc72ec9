import { quote } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import { splitUrl } from "@/lib/platform/http/split-url";
import { matchRoute } from "@/lib/routes";

const MAX_LENGTH = 2000;

/** The inspector would ask itself without end, and `/.edge` is the edge's control side. */
const OFF_LIMITS = /^\/(?:(?:api\/)?inspect|\.edge)(?:[/;]|$)/;

/** The path and query that a visitor named, safe to append to the shop's own address. It may be pasted as a whole URL. */
export function parseShopPath(typed: string, publicUrl: string): string {
  const refuse = (why: string): never => {
    throw new Problem(400, `The path ${quote(typed)} cannot be inspected: ${why}.`);
  };
  const text = typed.trim();
  const local = text === publicUrl ? "/" : text.startsWith(`${publicUrl}/`) ? text.slice(publicUrl.length) : text;
  if (local.length > MAX_LENGTH) refuse(`it is over ${MAX_LENGTH} characters`);
  // Browsers read //host and /\host as another site, and drop tabs and newlines before they look.
  if (!/^\/(?![/\\])\P{Cc}*$/u.test(local)) refuse("give a path of this shop, such as /products/42");

  const { pathname, search } = new URL(publicUrl + local);
  if (pathname.length + search.length > 2 * MAX_LENGTH) refuse("it is too long once encoded");
  const plain = decode(pathname)?.toLowerCase() ?? refuse("its percent-encoding is broken");
  if (/[\\\p{Cc}]|\/\/|\/\.\.?(?:\/|$)/u.test(plain)) refuse("it has an empty or hidden segment");
  if (OFF_LIMITS.test(plain) || matchRoute(plain.replace(/(?<=.)[/;]$/, ""))?.route.internal) refuse("it is internal");
  return pathname + search;
}

function decode(path: string): string | null {
  try {
    return decodeURIComponent(path);
  } catch {
    return null;
  }
}

/** The product that a page or a price URL is about, if it is about one. Under a slug, only the page can tell. */
export function productIdIn(path: string, html = ""): number | null {
  const match = matchRoute(splitUrl(path)[0]);
  if (match?.name !== "product" && match?.name !== "price") return null;
  return Number(/ name="productId" value="(\d+)"/.exec(html)?.[1] ?? match.param) || null;
}
