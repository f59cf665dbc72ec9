import { shownCategories } from "@/lib/catalog/pages/page";
import { canonicalParam, leadsItsGroup } from "@/lib/catalog/variants";
import { Problem } from "@/lib/platform/http/problem";
import type { Locale } from "@/lib/platform/i18n/locale";
import { slices } from "@/lib/platform/slices";
import { pathTo, type RouteName } from "@/lib/routes";
import type { CrawlSource } from "./crawl";
import { element, escapeXml, XML_DECLARATION } from "./xml";

type Address = [route: RouteName, param?: string | number];

/** With a URL a language, that is a fifth of the protocol's 50,000 URLs, and far below its 50 MB. */
const IDS_A_FILE = 5000;
const NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';

export async function sitemapIndex(source: CrawlSource): Promise<string> {
  // Each step skips to the next run of ids that has a product, so this costs one index probe a file.
  const files = await source.queue(
    () => source.sql<{ number: number }[]>`
    WITH RECURSIVE files (number) AS (
      SELECT 0::bigint
      UNION ALL
      SELECT (
        SELECT (id - 1) / ${IDS_A_FILE}::bigint + 1 FROM products p
        WHERE id > number * ${IDS_A_FILE} AND NOT archived AND ${leadsItsGroup(source.sql)} ORDER BY id LIMIT 1
      )
      FROM files WHERE number IS NOT NULL
    )
    SELECT number FROM files WHERE number > 0 ORDER BY number`,
  );
  const products = files.map(({ number }) => `products-${number}.xml`);
  const entries = ["pages.xml", ...products].map(
    (file) => `<sitemap>${element("loc", source.publicUrl + pathTo("sitemap", "en", file))}</sitemap>\n`,
  );
  return `${XML_DECLARATION}<sitemapindex ${NAMESPACE}>\n${entries.join("")}</sitemapindex>\n`;
}

export function sitemap(source: CrawlSource, file: string): Promise<string> {
  return source.queue(async () => {
    const addresses = file === "pages.xml" ? await pagesOf(source) : await productsIn(source, file);
    if (addresses.length === 0) throw new Problem(404, "There is no such sitemap. /sitemap.xml lists them all.");
    const { languages } = await source.catalog.shop();
    let entries = "";
    for await (const slice of slices(addresses, 250)) {
      entries += slice.map((address) => entriesFor(source.publicUrl, languages, address)).join("");
    }
    return `${XML_DECLARATION}<urlset ${NAMESPACE} xmlns:xhtml="http://www.w3.org/1999/xhtml">\n${entries}</urlset>\n`;
  });
}

async function pagesOf(source: CrawlSource): Promise<Address[]> {
  const [categories, { pages }] = await Promise.all([shownCategories(source.catalog, "en"), source.catalog.shop()]);
  return [
    ["home"],
    ["sale"],
    ...categories.map(({ link }): Address => ["category", link.slug]),
    ...pages.map(({ slug }): Address => ["text", slug]),
  ];
}

async function productsIn(source: CrawlSource, file: string): Promise<Address[]> {
  const number = Number(/^products-([1-9]\d{0,5})\.xml$/.exec(file)?.[1]);
  if (!number) return [];
  const rows = await source.sql<{ id: number; slug: string | null }[]>`
    SELECT p.id, g.slug FROM products p LEFT JOIN product_groups g ON g.id = p.group_id
    WHERE p.id > ${(number - 1) * IDS_A_FILE}::bigint AND p.id <= ${number * IDS_A_FILE}::bigint AND NOT archived
      AND ${leadsItsGroup(source.sql)}
    ORDER BY p.id`;
  return rows.map((row) => ["product", canonicalParam(row)]);
}

/** One entry a language, each naming all the languages if there are several. */
function entriesFor(publicUrl: string, languages: Locale[], [route, param]: Address): string {
  const urls = languages.map((locale) => ({ locale, url: escapeXml(publicUrl + pathTo(route, locale, param)) }));
  const links = (urls.length > 1 ? urls : [])
    .map(({ locale, url }) => `<xhtml:link rel="alternate" hreflang="${locale}" href="${url}"/>`)
    .join("");
  return urls.map(({ url }) => `<url><loc>${url}</loc>${links}</url>\n`).join("");
}
