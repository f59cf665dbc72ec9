import { splitUrl } from "@/lib/platform/http/split-url";
import type { Locale } from "@/lib/platform/i18n/locale";
import { matchRoute, pathTo } from "@/lib/routes";

/** The same page and query in a language, or that language's home page if the page has no twin. */
export function translateUrl(url: string, locale: Locale): string {
  const [path, query] = splitUrl(url);
  const match = matchRoute(path);
  if (!match?.route.vi) return pathTo("home", locale);
  return pathTo(match.name, locale, match.param) + (query && `?${query}`);
}
