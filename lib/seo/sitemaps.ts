import { getCategories } from "@/lib/catalog/categories";
import type { Shop } from "@/lib/origin/services";
import { Problem } from "@/lib/platform/http/problem";
import { LOCALES } from "@/lib/platform/i18n/locale";
import { pathTo, type RouteName } from "@/lib/routes";
import { crawl } from "./crawl";
import { element, escapeXml, XML_DECLARATION } from "./xml";

type Address = [route: RouteName, param?: string | number];

/** With a URL a language, that is a fifth of the protocol's 50,000 URLs, and far below its 50 MB. */
const IDS_A_FILE = 5000;
const NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';

export async function sitemapIndex(shop: Shop): Promise<string> {
  // Each step skips to the next run of ids that has a product, so this costs one index probe a file.
  const files = await crawl(
    shop,
    "sitemap index",
    () => shop.sql<{ number: number }[]>`
    WITH RECURSIVE files (number) AS (
      SELECT 0::bigint
      UNION ALL
      SELECT (SELECT (min(id) - 1) / ${IDS_A_FILE}::bigint + 1 FROM products WHERE id > number * ${IDS_A_FILE} AND NOT archived)
      FROM files WHERE number IS NOT NULL
    )
    SELECT number FROM files WHERE number > 0 ORDER BY number`,
  );
  const products = files.map(({ number }) => `products-${number}.xml`);
  const entries = ["pages.xml", ...products].map(
    (file) => `<sitemap>${element("loc", shop.settings.PUBLIC_URL + pathTo("sitemap", "en", file))}</sitemap>\n`,
  );
  return `${XML_DECLARATION}<sitemapindex ${NAMESPACE}>\n${entries.join("")}</sitemapindex>\n`;
}

export async function sitemap(shop: Shop, file: string): Promise<string> {
  const addresses = file === "pages.xml" ? await pagesOf(shop) : await productsIn(shop, file);
  if (addresses.length === 0) throw new Problem(404, "There is no such sitemap. /sitemap.xml lists them all.");
  const entries = addresses.map((address) => entriesFor(shop.settings.PUBLIC_URL, address));
  return `${XML_DECLARATION}<urlset ${NAMESPACE} xmlns:xhtml="http://www.w3.org/1999/xhtml">\n${entries.join("")}</urlset>\n`;
}

async function pagesOf(shop: Shop): Promise<Address[]> {
  const categories = await getCategories(shop, "en");
  return [["home"], ["sale"], ...categories.map(({ link }): Address => ["category", link.slug])];
}

async function productsIn(shop: Shop, file: string): Promise<Address[]> {
  const number = Number(/^products-([1-9]\d{0,5})\.xml$/.exec(file)?.[1]);
  if (!number) return [];
  const rows = await crawl(
    shop,
    file,
    () => shop.sql<{ id: number }[]>`
    SELECT id FROM products
    WHERE id > ${(number - 1) * IDS_A_FILE}::bigint AND id <= ${number * IDS_A_FILE}::bigint AND NOT archived ORDER BY id`,
  );
  return rows.map(({ id }) => ["product", id]);
}

/** One entry a language, each naming all the languages. */
function entriesFor(publicUrl: string, [route, param]: Address): string {
  const urls = LOCALES.map((locale) => ({ locale, url: escapeXml(publicUrl + pathTo(route, locale, param)) }));
  const links = urls
    .map(({ locale, url }) => `<xhtml:link rel="alternate" hreflang="${locale}" href="${url}"/>`)
    .join("");
  return urls.map(({ url }) => `<url><loc>${url}</loc>${links}</url>\n`).join("");
}
