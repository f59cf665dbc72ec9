import { CACHE_CONTROL } from "@cho-pho/cache/policy";
import { afterAll, beforeAll, expect, test } from "vitest";
import { sql, stack, viaEdge } from "../../support/stack";
import { AISLE, addProduct, closeAisle, openAisle, settled } from "./aisle";

const textOf = async (path) => (await viaEdge(path)).text();
const locations = (xml) => [...xml.matchAll(/<loc>(.*?)<\/loc>/g)].map(([, url]) => url.replace(stack.edgeUrl, ""));
const itemIn = (feed, sku) => feed.split("<item>").find((item) => item.includes(`<g:id>${sku}<`));
const onShow = async () => (await sql`SELECT id FROM products WHERE NOT archived ORDER BY id`).map(({ id }) => id);

beforeAll(async () => {
  await openAisle();
  await addProduct(700001, { name: `<b>Trà & "bánh"\u0001 😀`, description_vi: "Ngon", stock: 0 });
  await addProduct(700002, { archived: true });
  await sql`
    INSERT INTO products (id, sku, name, category_id, price)
    SELECT n, 'T-' || n, 'Same', ${AISLE.id}, 1000 FROM generate_series(701001, 704200) n`;
  await settled();
});
afterAll(closeAisle);

test("robots.txt closes what is private or endless, and leaves prices open", async () => {
  const response = await viaEdge("/robots.txt");
  expect(response.headers.get("cache-control")).toBe(CACHE_CONTROL.short);
  const lines = (await response.text()).split("\n");
  const closed = ["/admin", "/gio-hang", "/orders/", "/search", "/*?*sort="].map((path) => `Disallow: ${path}`);
  expect(lines).toEqual(
    expect.arrayContaining([...closed, "Allow: /api/prices", `Sitemap: ${stack.edgeUrl}/sitemap.xml`]),
  );
  expect(lines.filter((line) => /^Disallow: \/($|products|categories|sale)/.test(line))).toEqual([]);
});

test("the sitemaps name every page once in each language", async () => {
  // Other tests may have left older sitemaps at the edge, which nothing purges.
  const fresh = async (path) => (await fetch(stack.originUrls[0] + path)).text();
  const files = locations(await fresh("/sitemap.xml"));
  expect(files.length).toBeGreaterThan(2);
  const [pages, ...products] = await Promise.all(files.map(fresh));
  expect(locations(pages)).toEqual(expect.arrayContaining(["/", "/vi", "/khuyen-mai", AISLE.path, "/danh-muc/hats"]));
  const params = await sql`
    SELECT coalesce(slug, p.id::text) AS param FROM products p LEFT JOIN product_groups g ON g.id = group_id
    WHERE NOT archived GROUP BY 1 ORDER BY min(p.id)`;
  expect(products.flatMap(locations)).toEqual(
    params.flatMap(({ param }) => [`/products/${param}`, `/san-pham/${param}`]),
  );
  expect(await textOf(files[1])).toContain(`hreflang="vi" href="${stack.edgeUrl}/san-pham/1"`);
  for (const file of ["products-99.xml", "products-999999.xml", "products-0.xml", "x"])
    expect((await viaEdge(`/sitemaps/${file}`)).status).toBe(404);
});

test("the feed has every product, with its text escaped", async () => {
  const response = await viaEdge("/vi/feed.xml");
  expect(response.headers.get("cache-control")).toBe(CACHE_CONTROL.live);
  const feed = await response.text();
  expect([...feed.matchAll(/san-pham\/(\d+)\/live</g)].map(([, id]) => Number(id))).toEqual(await onShow());
  expect(feed).toMatch(/<\/channel><\/rss>\n$/);
  expect(itemIn(feed, "T-700001")).toContain(
    "<g:title>&lt;b&gt;Trà &amp; &quot;bánh&quot; 😀</g:title><g:description>Ngon<",
  );
  expect(itemIn(feed, "T-700001")).toContain(
    "<g:availability>out_of_stock</g:availability><g:price>100000 VND</g:price></item>",
  );
});

test("the feed is live, and tells of no sale that has yet to start", async () => {
  await sql`
    INSERT INTO sale_prices (product_id, price, starts_at, ends_at) VALUES
      (700001, 80000, now(), '2099-01-01T00:00:00Z'), (700001, 777, now() + interval '1 day', now() + interval '2 days')`;
  const item = itemIn(await textOf("/feed.xml"), "T-700001");
  expect(item).toMatch(/<g:sale_price>80000 VND<.*effective_date>[\d-]+T[\d:]+Z\/2099-01-01T00:00:00Z</);
  expect(item).toContain(`<g:link>${stack.edgeUrl}/products/700001/live<`);
});
