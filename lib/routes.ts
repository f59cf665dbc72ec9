import type { PolicyName } from "@cho-pho/cache/policy";
import { loadHome } from "@/lib/catalog/pages/home";
import { loadCategory, loadSale, loadSearch } from "@/lib/catalog/pages/listings";
import type { PageLoader } from "@/lib/catalog/pages/page";
import { loadProduct } from "@/lib/catalog/pages/product";
import { loadText } from "@/lib/catalog/pages/text";
import { LOCALES, type Locale } from "@/lib/platform/i18n/locale";

/** A page needs a loader, and no other policy takes one. */
export type Route = Address &
  ({ policy: "page"; load: PageLoader } | { policy: Exclude<PolicyName, "page">; load?: undefined });

interface Address {
  /** The English path, which is also the folder in `app/`. `:name` is one segment, `*` all the rest. */
  en: string;
  vi?: string;
  /** The query parameters that the answer depends on. Caches key on these and drop all others. */
  query?: readonly string[];
  /** Visitors can invent any number of these URLs, so an edge keeps them apart from the catalogue. */
  unbounded?: true;
  /** For operators only: an edge never forwards it. */
  internal?: true;
}

const LISTING = ["sort", "band", "sale", "stock", "page"] as const;

/** Which URL gets which policy, and which loader. The origin, both edges, the inspector and the tests read this. Unlisted is private. */
export const ROUTES = {
  price: { policy: "live", en: "/api/prices/:id", vi: "/api/gia/:id" },
  prices: { policy: "live", en: "/api/prices", vi: "/api/gia" },
  suggestions: { policy: "live", en: "/api/suggestions" },
  liveProduct: { policy: "live", en: "/products/:id/live", vi: "/san-pham/:id/live" },
  feed: { policy: "live", en: "/feed.xml", vi: "/vi/feed.xml" },

  product: { policy: "page", load: loadProduct, en: "/products/:id", vi: "/san-pham/:id" },
  category: { policy: "page", load: loadCategory, en: "/categories/:slug", vi: "/danh-muc/:slug", query: LISTING },
  home: { policy: "page", load: loadHome, en: "/", vi: "/vi" },
  text: { policy: "page", load: loadText, en: "/pages/:slug", vi: "/trang/:slug" },
  sale: { policy: "page", load: loadSale, en: "/sale", vi: "/khuyen-mai", query: LISTING },
  search: {
    policy: "page",
    load: loadSearch,
    en: "/search",
    vi: "/tim-kiem",
    query: ["q", ...LISTING],
    unbounded: true,
  },

  built: { policy: "immutable", en: "/_next/static/*" },
  picture: { policy: "immutable", en: "/img/:file" },
  socialImage: { policy: "immutable", en: "/og/:file" },

  robots: { policy: "short", en: "/robots.txt" },
  sitemapIndex: { policy: "short", en: "/sitemap.xml" },
  sitemap: { policy: "short", en: "/sitemaps/:file" },
  icon: { policy: "short", en: "/icon.svg" },
  favicon: { policy: "short", en: "/favicon.ico" },

  priceTag: { policy: "private", en: "/price-tag/:id", vi: "/bang-gia/:id" },
  cart: { policy: "private", en: "/cart", vi: "/gio-hang" },
  checkout: { policy: "private", en: "/checkout", vi: "/thanh-toan" },
  discount: { policy: "private", en: "/discount/:code", vi: "/ma-giam-gia/:code" },
  guestOrders: { policy: "private", en: "/orders", vi: "/don-hang" },
  order: { policy: "private", en: "/orders/:id", vi: "/don-hang/:id" },
  account: { policy: "private", en: "/account", vi: "/tai-khoan" },
  signIn: { policy: "private", en: "/sign-in", vi: "/dang-nhap" },
  register: { policy: "private", en: "/register", vi: "/dang-ky" },
  verifyEmail: { policy: "private", en: "/verify-email", vi: "/xac-nhan-email" },
  resetPassword: { policy: "private", en: "/reset-password", vi: "/dat-lai-mat-khau" },

  health: { policy: "private", en: "/healthz" },
  readiness: { policy: "private", en: "/readyz" },
  metrics: { policy: "private", en: "/metrics", internal: true },
} as const satisfies Record<string, Route>;

export type RouteName = keyof typeof ROUTES;

type Pages = {
  [Name in RouteName as (typeof ROUTES)[Name] extends { policy: "page" } ? Name : never]: (typeof ROUTES)[Name];
};

export type PageName = keyof Pages;

/** The view model of each public page, as its loader gives it. */
export type Views = { [Name in PageName]: Awaited<ReturnType<Pages[Name]["load"]>>["view"] };

export interface Match {
  name: RouteName;
  route: Route;
  locale: Locale;
  /** The path's one variable part, still percent-encoded; empty if the route has none. */
  param: string;
}

const VARIABLE = /:\w+|\*$/;

/** A path pattern as a regular expression, in the syntax that JavaScript and Varnish share. */
export function patternSource(pattern: string): string {
  return pattern.replaceAll(".", "\\.").replace(VARIABLE, (part) => (part === "*" ? "([^?]+)" : "([^/?]+)"));
}

const MATCHERS = (Object.entries(ROUTES) as [RouteName, Route][]).flatMap(([name, route]) =>
  LOCALES.flatMap((locale) => {
    const pattern = route[locale];
    return pattern ? [{ name, route, locale, regex: new RegExp(`^${patternSource(pattern)}$`) }] : [];
  }),
);

export function matchRoute(path: string): Match | null {
  for (const { name, route, locale, regex } of MATCHERS) {
    const found = regex.exec(path);
    if (found) return { name, route, locale, param: found[1] ?? "" };
  }
  return null;
}

const sectionOf = (path: string): string | undefined => path.split("/", 2)[1];

const SECTIONS = new Map(MATCHERS.map(({ name, locale }) => [sectionOf(pathTo(name, locale)), locale]));
SECTIONS.delete("api");

/** The language of a path that matches no route, by its first segment: `/san-pham/1/x` is Vietnamese. */
export function localeOfSection(path: string): Locale | undefined {
  return SECTIONS.get(sectionOf(path));
}

/** The path of a route in a language. `param` goes in as it is, so encode it first if it is not URL-safe. */
export function pathTo(name: RouteName, locale: Locale, param: string | number = ""): string {
  const route: Route = ROUTES[name];
  return (route[locale] ?? route.en).replace(VARIABLE, () => String(param));
}

/** The parameters that a route uses, in the table's order, as `?a=1&b=2` or nothing. The first of a name counts. */
export function normalQuery(route: Route, query: string): string {
  if (!query || !route.query) return "";
  const given = new URLSearchParams(query);
  const used = new URLSearchParams();
  for (const name of route.query) {
    const value = given.get(name);
    if (value) used.set(name, value);
  }
  return used.size > 0 ? `?${used}` : "";
}
