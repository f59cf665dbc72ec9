import { LOCALES } from "@/lib/platform/i18n/locale";
import { pathTo, ROUTES, type Route, type RouteName } from "@/lib/routes";

/** Keeps crawlers off what is private or endless. The price API stays open, since they need it to see a price. */
export function robotsTxt(publicUrl: string): string {
  const routes = Object.entries(ROUTES) as [RouteName, Route][];
  const pathsOf = (name: RouteName): string[] => LOCALES.map((locale) => pathTo(name, locale));
  const closed = routes.flatMap(([name, { policy, unbounded }]) =>
    policy === "private" || unbounded ? pathsOf(name) : [],
  );
  const refinements = ROUTES.category.query.filter((name) => name !== "page").map((name) => `/*?*${name}=`);
  return [
    "User-agent: *",
    ...pathsOf("prices").map((path) => `Allow: ${path}`),
    ...[...new Set(["/admin", "/api/", "/inspect", ...closed, ...refinements])].map((path) => `Disallow: ${path}`),
    "",
    `Sitemap: ${publicUrl}${pathTo("sitemapIndex", "en")}`,
    "",
  ].join("\n");
}
