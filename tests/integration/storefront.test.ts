import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { stack, viaEdge } from "../support/stack";
import { addProduct, reprice } from "../support/storefront";

const html = async (path: string) => (await viaEdge(path)).text();
const all = (page: string, pattern: RegExp) => Array.from(page.matchAll(pattern), (found) => found[1] as string);

test.for([
  ["/", "/vi"],
  ["/products/42", "/san-pham/42"],
  ["/categories/hats?page=2", "/danh-muc/hats?page=2"],
  ["/sale", "/khuyen-mai"],
])("%s and %s are indexed as one page in two languages", async ([en, vi]) => {
  for (const [locale, path = ""] of Object.entries({ en, vi })) {
    const page = await html(`${path}${path.includes("?") ? "&" : "?"}utm_source=x`);
    expect(page).toContain(`<html lang="${locale}"`);
    expect(page).toMatch(/<title>[^<]+ · Chợ Phố<\/title>.*<meta name="description"/);
    expect(page).toContain(`<link rel="canonical" href="${stack.edgeUrl}${path}"`);
    expect(page).toContain(`hrefLang="en" href="${stack.edgeUrl}${en}"`);
    expect(page).toContain(`hrefLang="vi" href="${stack.edgeUrl}${vi}"`);
    expect(page).not.toContain("noindex");
  }
});

test.for(["/search?q=tra", "/categories/hats?sort=name", "/sale?stock=1"])("%s is not indexed", async (path) => {
  expect(await html(path)).toContain('<meta name="robots" content="noindex, follow"');
});

test("a product's HTML has structured data and a social image, and no price", async () => {
  const id = await addProduct();
  await reprice(id, 987_654_321);
  const page = await html(`/products/${id}`);
  const things = all(page, /<script type="application\/ld\+json"[^>]*>(.*?)<\/script>/g).flatMap(
    (json) => JSON.parse(json)["@graph"],
  );
  expect(things).toMatchObject([{ "@type": "BreadcrumbList" }, { "@type": "Product", sku: `STORE-${id}` }]);
  expect(page).toContain(`<meta property="og:image" content="${stack.edgeUrl}/og/${id}-`);
  expect(page).not.toMatch(/987\D?654\D?321|₫/);
});

test("fonts are preloaded from the HTML, which takes reactMaxHeadersLength: 0 in next.config.ts", async () => {
  expect(all(await html("/products/42"), /<link rel="preload" href="([^"]+)" as="font"/g)).toHaveLength(4);
});

test("a product page keeps its scripts within 150 kB", async () => {
  const page = await html("/products/42");
  const files = await Promise.all(all(page, /<script src="([^"]+)" async/g).map(html));
  const inline = all(page, /<script>(\(function.*?)<\/script>/gs);
  expect([files.length > 1, inline.length > 0]).toEqual([true, true]);
  expect([...files, ...inline].reduce((sum, code) => sum + gzipSync(code).length, 0)).toBeLessThanOrEqual(150_000);
});

test.for([
  ["/nowhere", 404, "No stall here"],
  ["/san-pham/999999999", 404, "Không có sạp nào ở đây"],
  ["/categories/hats?sort=colour", 400, "That address is not quite right"],
  ["/price-tag/x", 400, "That address is not quite right"],
  ["/search", 200, "What are you looking for?"],
  ["/search?q=qqqqzzzz", 200, "Nobody here sells that"],
  ["/categories/hats?band=over-2m&sale=1&stock=1", 200, "Nothing fits these filters"],
] as const)("%s is a designed %i page", async ([path, status, heading]) => {
  const response = await viaEdge(path);
  expect(response.status).toBe(status);
  expect(all(await response.text(), /<h[12]>(.*?)<\/h/g)).toContain(heading);
});
