import assert from "node:assert/strict";
import { randomInt, randomUUID } from "node:crypto";
import { PAGE_SIZE } from "@/lib/catalog/listing-query";
import { Visitor } from "@/tests/support/visitor";
import { idsFrom, okJson } from "../../answers";
import type { Rig } from "../../rig";

/** Draws a fresh input, and returns the request to time. */
export type Prepare = () => Promise<() => Promise<Response>>;

/** What each page and API is asked, straight at the origin, with inputs drawn at random so that no cache has them. */
export function requestsOf({ origin, size, sql, stack }: Rig): Record<string, Prepare> {
  const admin = { authorization: `Bearer ${stack.adminToken}` };
  const send = (path: string, init?: RequestInit) => () => fetch(origin + path, { headers: admin, ...init });
  const json = (path: string, body: object, method = "POST") =>
    send(path, { method, headers: { ...admin, "content-type": "application/json" }, body: JSON.stringify(body) });
  const get =
    (path: () => string | Promise<string>): Prepare =>
    async () =>
      send(await path());
  const anyId = (): number => randomInt(1, size + 1);
  const anyProduct = async (): Promise<{ name: string; sku: string; slug: string }> =>
    (
      await sql<
        [never]
      >`SELECT p.name, sku, slug FROM products p JOIN categories c ON c.id = category_id WHERE p.id = ${anyId()}`
    )[0];
  const words = async (count: number): Promise<string> =>
    (await anyProduct()).name.split(" ").slice(0, count).join(" ");
  const commonestWord = async (): Promise<string> =>
    (
      await sql<[{ word: string }]>`
        SELECT word FROM ts_stat('SELECT words FROM product_search WHERE random() < 0.02') ORDER BY ndoc DESC LIMIT 1`
    )[0].word;
  const search = (q: () => Promise<string>, rest = ""): Prepare =>
    get(async () => `/search?q=${encodeURIComponent(await q())}${rest}`);
  const category = (query: string): Prepare => get(async () => `/categories/${(await anyProduct()).slug}${query}`);
  const lastPage = `page=${Math.floor(size / 40 / PAGE_SIZE)}`;

  const form = { name: "Test Shopper", phone: "0900000000", address: "1 Test Street" };
  const withCart =
    (request: (visitor: Visitor, total: number) => Promise<Response>): Prepare =>
    async () => {
      const visitor = new Visitor(origin);
      let total = 0;
      for (const productId of idsFrom(randomInt(1, size - 5), 5)) {
        await sql`UPDATE products SET stock = 100 WHERE id = ${productId}`;
        ({ total } = await okJson<{ total: number }>(visitor.postJson("/api/cart", { productId, quantity: 1 })));
      }
      return () => request(visitor, total);
    };
  const checkOut = (visitor: Visitor, expectedTotal: number): Promise<Response> =>
    visitor.postJson("/api/checkout", { ...form, expectedTotal }, { "idempotency-key": randomUUID() });
  const newOrder = async (): Promise<number> => (await okJson<{ id: number }>((await withCart(checkOut)())())).id;
  const preview =
    (format: string): Prepare =>
    async () => {
      const body = await (await send(`/api/admin/price-export?format=${format}`)()).arrayBuffer();
      return send("/api/admin/price-jobs?dryRun=1", { method: "POST", body });
    };
  const uncached =
    (path: string): Prepare =>
    async () => {
      // Any change to a category empties the caches, and every origin knows within a second.
      await sql`UPDATE categories SET name = name WHERE id = 1`;
      await sql`SELECT pg_sleep(0.3)`;
      return send(path);
    };

  return {
    "Prices, 200 ids": get(() => `/api/prices?ids=${Array.from({ length: 200 }, anyId)}`),
    "Product page": get(() => `/products/${anyId()}`),
    "Product page with variants": uncached("/products/ao-thun-co-tron"),
    "Product page with its live price": get(() => `/products/${anyId()}/live`),
    "Text page": async () => {
      const page = { title: randomUUID(), body: "A paragraph with **some** [links](/sale).\n\n".repeat(200) };
      const { slug } = await okJson<{ slug: string }>(json("/api/admin/pages", page)());
      return send(`/pages/${slug}`);
    },
    Home: uncached("/"),
    "Category, first page": category(""),
    "Category by name, last page": category(`?sort=name&${lastPage}`),
    "Category by price, last page": category(`?sort=price-desc&${lastPage}`),
    "Category, every filter": category("?band=50k-200k&sale=1&stock=1&sort=newest"),
    "Sale, by price": uncached("/sale?sort=price-asc"),
    "Search, one word": search(() => words(1)),
    "Search, three words": search(() => words(3)),
    "Search, with a typo": search(async () => `${await words(2)}q`),
    "Search, one word by price": search(() => words(1), "&sort=price-asc"),
    "Search, the commonest word": search(commonestWord),
    "Search, the commonest word by price": search(commonestWord, "&sort=price-asc"),
    "Search, the commonest word by name": search(commonestWord, "&sort=name"),
    "Search, by SKU": search(async () => (await anyProduct()).sku),
    "Suggestions, two letters": get(
      async () => `/api/suggestions?q=${encodeURIComponent((await words(1)).slice(0, 2))}`,
    ),
    "Social image, first time": get(async () => {
      const path = /\/og\/[\w-]+\.png/.exec(await (await send(`/products/${anyId()}`)()).text())?.[0];
      assert.ok(path);
      return path;
    }),
    "Add to cart": withCart((visitor) => visitor.postJson("/api/cart", { productId: anyId(), quantity: 1 })),
    "Cart page": withCart((visitor) => visitor.fetch("/cart")),
    "Checkout page": withCart((visitor) => visitor.fetch("/checkout")),
    "Delivery quote": withCart((visitor) => visitor.fetch("/api/quote?country=VN")),
    "Checkout, five lines": withCart(checkOut),
    "Register (scrypt)": async () => () =>
      new Visitor(origin).postJson("/api/account/register", {
        name: form.name,
        email: `${randomUUID()}@example.test`,
        password: randomUUID(),
      }),
    "Admin: dashboard": get(() => "/admin"),
    "Admin: products, a late page": get(() => `/admin/products?before=${randomInt(30, 200)}`),
    "Admin: find a product": get(async () => `/admin/products?q=${encodeURIComponent(await words(1))}`),
    "Admin: one product": get(() => `/admin/products/${anyId()}`),
    "Admin: orders": get(() => "/admin/orders"),
    "Admin: one order": get(async () => `/admin/orders/${await newOrder()}`),
    "Admin: packing slip": get(async () => `/admin/orders/${await newOrder()}/slip`),
    "Admin: ship an order": async () => json(`/api/admin/orders/${await newOrder()}/ship`, { tracking: "VN1" }),
    "Admin: refund and restock": async () => {
      const id = await newOrder();
      await okJson(json(`/api/admin/orders/${id}/paid`, {})());
      return json(`/api/admin/orders/${id}/refund`, { restock: true });
    },
    ...Object.fromEntries(
      [
        "categories",
        "delivery",
        "discounts",
        "imports",
        "mail",
        "pages",
        "products/pictures",
        "refunds",
        "settings",
      ].map((page) => [`Admin: ${page}`, get(() => `/admin/${page}`)]),
    ),
    "Admin: jobs": get(() => "/admin/jobs"),
    "Admin: preview a change to all": async () =>
      json("/api/admin/price-jobs?dryRun=1", { select: { all: true }, change: { percent: -randomInt(1, 40) } }),
    "Export all, CSV": get(() => "/api/admin/price-export?format=csv"),
    "Export all, .xlsx": get(() => "/api/admin/price-export?format=xlsx"),
    "Preview that CSV": preview("csv"),
    "Preview that .xlsx": preview("xlsx"),
    "Sitemap index": get(() => "/sitemap.xml"),
    "Last sitemap": get(() => `/sitemaps/products-${Math.ceil(size / 5000)}.xml`),
    "Merchant feed": get(() => "/feed.xml"),
  };
}
