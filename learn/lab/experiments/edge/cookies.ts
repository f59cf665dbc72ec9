import { pathTo } from "@/lib/routes";
import { compare } from "../../model/compare";
import { count, figure, percentage } from "../../model/format";
import type { Findings } from "../../model/result";
import { forEachKey, range } from "../../rig/numbers";
import { type Headers, type Site, shopHeaders, withNetwork } from "./network";

/** The shop's edge keeps `Cookie` from cached routes, as many caches do not. A copy under this name gets through. */
const FORWARDED = "x-forwarded-cookie";

interface Setting {
  name: string;
  path: string;
  headers: Headers;
  /** Whether the edge is to pass cookies on to a cached route. */
  forwards?: true;
}

const [CACHED, CART] = [pathTo("product", "en", 1), pathTo("cart", "en")];
const [PUBLIC, PRIVATE] = [shopHeaders("page"), shopHeaders("private")];

const CARTS = {
  public: { name: "Marked public", path: CACHED, headers: PUBLIC, forwards: true },
  bypassed: { name: "Marked public, edge bypasses its path", path: CART, headers: PUBLIC },
  private: { name: "Marked private, on a cached path", path: CACHED, headers: PRIVATE, forwards: true },
  shop: { name: "Private and bypassed (the shop)", path: CART, headers: PRIVATE },
} satisfies Record<string, Setting>;

const VARIES = {
  varyCookie: { name: "Vary: Cookie", path: CACHED, headers: { ...PUBLIC, Vary: FORWARDED }, forwards: true },
  shop: { name: "No cookies, no Vary (the shop)", path: CACHED, headers: PUBLIC },
} satisfies Record<string, Setting>;

interface CookieOutcome {
  views: number;
  hits: number;
  renders: number;
  /** Views of an answer that was made for another shopper. */
  leaks: number;
}

export async function cookies(shoppers: number): Promise<Findings> {
  const carts = await forEachKey(CARTS, (way) => measureCookies(CARTS[way], shoppers));
  const vary = await forEachKey(VARIES, (way) => measureCookies(VARIES[way], shoppers));
  const hitRatio = ({ hits, views }: CookieOutcome): string => percentage(hits / views);
  return {
    carts,
    vary,
    sections: [
      {
        title: "Cookies",
        note:
          `${shoppers} shoppers each open their cart twice, then one product page twice. The shop's edge keeps cookies from ` +
          "cached routes, so the faulty ways send a copy under another header name, and vary on that.",
        charts: [
          compare(CARTS, carts).bars("Views of a stranger's cart", "leaks"),
          compare(VARIES, vary).bars("Renders of the one product page", "renders"),
        ],
      },
    ],
    paragraph:
      `A cart marked public showed a stranger's cart in ${figure(carts.public.leaks)} of ${count(carts.public.views, "view")}; ` +
      `the shop's did in ${figure(carts.shop.leaks)}. Vary: Cookie keeps one copy a shopper, and gave a hit ratio of ` +
      `${hitRatio(vary.varyCookie)} against ${hitRatio(vary.shop)}.`,
  };
}

/** Each shopper, with a cookie of their own, asks for one URL twice. The origin answers with whose it is. */
function measureCookies({ path, headers, forwards }: Setting, shoppers: number): Promise<CookieOutcome> {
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
