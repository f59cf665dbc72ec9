import { pathTo } from "@/lib/routes";
import { range } from "../../rig/numbers";
import { type Headers, type Site, shopHeaders, withNetwork } from "./network";

/** The shop's edge keeps `Cookie` from cached routes, as many caches do not. A copy under this name gets through. */
const FORWARDED = "x-forwarded-cookie";

interface Setting {
  name: string;
  path: string;
  headers: Headers;
  /** Whether the edge is to pass cookies on to a cached route. */
  forwards: boolean;
}

const [CACHED, CART] = [pathTo("product", "en", 1), pathTo("cart", "en")];

export const CARTS = {
  public: { name: "Marked public", path: CACHED, headers: shopHeaders("page"), forwards: true },
  bypassed: {
    name: "Marked public, edge bypasses its path",
    path: CART,
    headers: shopHeaders("page"),
    forwards: false,
  },
  private: { name: "Marked private, on a cached path", path: CACHED, headers: shopHeaders("private"), forwards: true },
  shop: { name: "Private and bypassed (the shop)", path: CART, headers: shopHeaders("private"), forwards: false },
} satisfies Record<string, Setting>;

export const VARIES = {
  varyCookie: {
    name: "Vary: Cookie",
    path: CACHED,
    headers: { ...shopHeaders("page"), Vary: FORWARDED },
    forwards: true,
  },
  shop: { name: "No cookies, no Vary (the shop)", path: CACHED, headers: shopHeaders("page"), forwards: false },
} satisfies Record<string, Setting>;

export interface CookieOutcome {
  views: number;
  hits: number;
  renders: number;
  /** Views of an answer that was made for another shopper. */
  leaks: number;
}

/** Each shopper, with a cookie of their own, asks for one URL twice. The origin answers with whose it is. */
export function measureCookies({ path, headers, forwards }: Setting, shoppers: number): Promise<CookieOutcome> {
  const site: Site = async (_, asked) => ({ headers, body: `${asked.cookie ?? asked[FORWARDED] ?? ""}` });
  return withNetwork(site, async ({ get, origin }) => {
    const outcome = { views: 0, hits: 0, leaks: 0 };
    for (const shopper of [...range(shoppers), ...range(shoppers)]) {
      const cookie = `shopper=${shopper}`;
      const { body, hit } = await get(shopper, path, { cookie, ...(forwards && { [FORWARDED]: cookie }) });
      outcome.views++;
      if (hit) outcome.hits++;
      if (body !== "" && body !== cookie) outcome.leaks++;
    }
    return { ...outcome, renders: origin.requests };
  });
}
