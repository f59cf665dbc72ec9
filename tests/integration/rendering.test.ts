import { expect, test } from "vitest";
import { readMetric } from "@/bench/metrics";
import { LIMITS } from "@/lib/origin/render-queue";
import { eventually } from "../support/eventually";
import { adminHeaders, sql, stack, viaEdge, viaOrigin } from "../support/stack";
import { addProduct, priceBecomes, reprice, startSale } from "../support/storefront";

const total = (name: string) => readMetric(stack.originUrls.slice(0, 1), `${name}_total`);
const textOf = async (path: string) => (await viaOrigin(path)).text();
const productIn = (html: string) => JSON.parse(/id="product-data">(.*?)<\/script>/.exec(html)[1])["@graph"][0];

/** How much a counter of the first origin grows while `work` runs. */
async function growth(name: string, work: () => Promise<unknown>): Promise<number> {
  const before = await total(name);
  await work();
  return (await total(name)) - before;
}

test("a revalidation reads no cached value, and a page is rendered once for all who ask", async () => {
  const id = await addProduct();
  await priceBecomes(id, 200_000);
  const path = `/products/${id}`;
  let pages: string[];
  const askTogether = async () => (pages = await Promise.all([path, path, path].map(textOf)));
  expect(await growth("page_renders", askTogether)).toBe(1);
  expect(await growth("page_renders", async () => pages.push(await textOf(path)))).toBe(0);
  expect(new Set(pages).size).toBe(1);

  const headers = { "if-none-match": (await viaOrigin(path, { method: "HEAD" })).headers.get("etag") };
  const revalidate = async () => expect((await viaOrigin(path, { headers })).status).toBe(304);
  await eventually(async () => expect(await growth("cache_hits", revalidate)).toBe(0));

  const edit = { method: "PATCH", headers: { ...adminHeaders, "content-type": "application/json" } };
  const edited = await viaOrigin(`/api/admin/products/${id}`, { ...edit, body: '{"name":"Renamed lantern"}' }, 1);
  expect(edited.status).toBe(200);
  expect(await (await viaOrigin(path, { headers })).text()).toContain("Renamed lantern");
});

test("a related product that comes back is shown again, although the page no longer carried its tag", async () => {
  const related = async () => (await viaOrigin("/products/1301", { method: "HEAD" })).headers.get("surrogate-key");
  const first = await related();
  const id = Number(first.match(/product-(\d+)/g)[1].slice("product-".length));
  await sql`UPDATE products SET archived = true WHERE id = ${id}`;
  try {
    await eventually(async () => expect(await related()).not.toContain(`product-${id}`));
  } finally {
    await sql`UPDATE products SET archived = false WHERE id = ${id}`;
  }
  await eventually(async () => expect(await related()).toBe(first));
});

test("distinct unknown addresses cost no render, and each page has its own text", async () => {
  await Promise.all(["/nothing", "/san-pham/1/x", "/admin/nothing", "/products/0"].map(textOf));
  const renders = await growth("problem_page_renders", async () => {
    for (const n of [1, 2, 3]) {
      expect(await textOf(`/nothing-${n}`)).toMatch(/lang="en".*No stall here/s);
      expect(await textOf(`/vi/nothing-${n}`)).toMatch(/lang="vi".*Không có sạp/s);
      expect(await textOf(`/admin/nothing-${n}`)).toContain("Go to the dashboard");
      expect(await textOf(`/products/88800${n}`)).toMatch(
        new RegExp(`href="/san-pham/88800${n}".*no product 88800${n}`, "s"),
      );
    }
    const q = `"><b>$& __detail__`;
    const html = await textOf(`/search?${new URLSearchParams({ q, sort: "<i>" })}`);
    expect(html).toContain('value="&quot;&gt;&lt;b&gt;$&amp; __detail__"');
    expect(html).toContain('href="/tim-kiem?q=%22%3E%3Cb%3E%24%26+__detail__&amp;sort=%3Ci%3E"');
    expect(html).not.toMatch(/<i>|__q__|__next_f|<script src/);
  });
  expect(renders).toBe(0);
  expect(await (await viaOrigin("/api/nothing")).json()).toMatchObject({ status: 404 });
});

test("searches beyond the limit are shed without a query or a render, and shoppers are served meanwhile", async () => {
  const search = (n: number, init?: RequestInit) => viaOrigin(`/search?q=lantern+${n}`, init);
  const leaving = new AbortController();
  const before = await Promise.all(["page_renders", "renders_abandoned", "renders_shed"].map(total));
  await sql.begin(async (tx) => {
    await tx`LOCK TABLE product_index`;
    const asked = Array.from({ length: LIMITS.searches + 1 }, () => search(1, { signal: leaving.signal }));
    const shed = await Promise.any(asked);
    expect([shed.status, shed.headers.get("retry-after")]).toEqual([503, "1"]);
    const another = async () => expect(await (await search(999)).text()).toContain('value="lantern 999"');
    expect(await growth("problem_page_renders", another)).toBe(0);
    expect([(await viaOrigin("/cart")).status, (await viaOrigin("/api/prices/42")).status]).toEqual([200, 200]);
    leaving.abort();
    await total("http_requests");
  });
  await eventually(async () =>
    expect(await Promise.all(["page_renders", "renders_abandoned", "renders_shed"].map(total))).toEqual([
      before[0],
      before[1] + LIMITS.searches,
      before[2] + 2,
    ]),
  );
  expect((await search(1)).status).toBe(200);
});

test("the live page has the price, the stock and the offer of this moment, without a render", async () => {
  const name = `</script><noscript><button id="buy" $& Đèn`;
  const id = await addProduct({ name });
  await priceBecomes(id, 200_000);
  const cached = await textOf(`/products/${id}`);
  expect(productIn(cached).offers).toBeUndefined();
  expect(cached).not.toMatch(/200,?000/);

  const renders = await growth("page_renders", async () => {
    await reprice(id, 250_000);
    const html = await textOf(`/products/${id}/live`);
    expect(productIn(html)).toMatchObject({
      name,
      offers: { price: 250_000, priceCurrency: "VND", availability: "https://schema.org/InStock" },
    });
    expect(html).toContain(`data-price="${id}"><b class="">₫250,000</b>`);
    expect(html).toContain(`<link rel="canonical" href="${stack.edgeUrl}/products/${id}"`);

    await sql`UPDATE products SET stock = 0 WHERE id = ${id}`;
    await startSale(id, "1 day");
    await priceBecomes(id, 150_000);
    const onSale = await textOf(`/products/${id}/live`);
    expect(onSale).toContain('<button id="buy" disabled ');
    expect(productIn(onSale).offers).toMatchObject({
      price: 150_000,
      availability: "https://schema.org/OutOfStock",
      priceValidUntil: expect.any(String),
      priceSpecification: { price: 250_000 },
    });
  });
  expect(renders).toBe(0);

  const response = await viaEdge(`/san-pham/${id}/live`);
  expect([response.headers.get("cache-control"), response.headers.get("etag")]).toEqual(["no-store", null]);
  expect(await response.text()).toMatch(/<html lang="vi".*150\.000\s₫/s);
});

test.each([
  ["/products/888000/live", 404],
  ["/san-pham/x/live", 404],
  ["/san-pham/0/live", 400],
])("%s is a %i page", async (path, status) => {
  const response = await viaEdge(path);
  expect([response.status, await response.text()]).toEqual([status, expect.stringContaining("<h1")]);
});
