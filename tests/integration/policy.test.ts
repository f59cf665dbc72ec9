import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT } from "@/lib/platform/paths";
import { matchRoute, pathTo } from "@/lib/routes";
import { eventually } from "../support/eventually";
import { newAccount, placeOrder, shopperWith } from "../support/selling";
import { adminHeaders, sql, viaEdge, viaOrigin } from "../support/stack";

// Spelled out, and not imported: these are the promise that the table is checked against.
const PAGE = "public, max-age=0, s-maxage=60, stale-while-revalidate=30";
const IMMUTABLE = "public, max-age=31536000, immutable";
const SHORT = "public, max-age=300";
const PRIVATE = "private, no-store";
const NOT_PRIVATE = {
  "/": PAGE,
  "/products/42": PAGE,
  "/categories/hats": PAGE,
  "/pages/hats": PAGE,
  "/sale": PAGE,
  "/search": PAGE,
  "/robots.txt": SHORT,
  "/sitemap.xml": SHORT,
  "/sitemaps/pages.xml": SHORT,
  "/icon.svg": SHORT,
  "/favicon.ico": SHORT,
  "/feed.xml": "no-store",
  "/vi/feed.xml": "no-store",
  "/api/suggestions": "no-store",
  "/api/prices/42": "no-store",
};
/** What a signed-in admin and shopper gets where it is not a 200. Any error is private, and would hide a wrong policy. */
const NOT_OK = {
  "/problem": 404,
  "/problem/admin": 404,
  "/api/x": 404,
  "/api/orders/42/payment": 303,
  "/discount/x": 303,
  "/sign-in": 307,
  "/register": 307,
  "/admin/sign-in": 307,
};
const QUERIES = { "/api/inspect": "?path=/" };
const SAMPLES = { "[id]": "42", "[slug]": "hats", "[file]": "pages.xml", "[name]": "tiers" };

const filesIn = (folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((name) => `/${name}`);
const pathOf = (file) =>
  file.replace(/\/\(\w+\)|\/[^/]+$/g, "").replace(/\[.+?\]/g, (part) => SAMPLES[part] ?? "x") || "/";
const routeFiles = filesIn("app").filter((file) => /\/(page\.tsx|route\.ts)$/.test(file));
const paths = [...routeFiles.map(pathOf), ...filesIn("public"), "/api/prices/42"];
const writeOnly = routeFiles
  .filter((file) => file.endsWith("route.ts") && !/\bGET\b/.test(readFileSync(join(ROOT, "app", file), "utf8")))
  .map(pathOf);

/** The visitor's headers, and the id of a real row for each kind of address that needs one. */
let headers: Record<string, string>;
const ids: Record<string, number> = {};
let putBack: () => Promise<void>;

beforeAll(async () => {
  const [{ id: productId, price, stock }] = await sql`
    SELECT id, price, stock FROM products WHERE id > 1604 AND stock > 5 AND NOT archived ORDER BY id LIMIT 1`;
  const shopper = await shopperWith([[productId, 1]]);
  await shopper.postJson("/api/account/register", newAccount());
  ids.orders = await placeOrder(shopper);
  await shopper.postJson("/api/cart", { productId, quantity: 1 });
  const job = { select: { ids: [productId] }, change: { amount: 1000 } };
  ids.jobs = (await (await shopper.postJson("/api/admin/price-jobs", job, adminHeaders)).json()).id;
  [{ id: ids.runs }] = await sql`
    INSERT INTO lab_runs (experiment, parameters, status) VALUES ('tiers', '{}', 'cancelled') RETURNING id`;
  await sql`INSERT INTO text_pages (id, slug, title) VALUES (42, 'hats', 'Hats')`;
  await eventually(async () => expect((await viaOrigin("/pages/hats")).status).toBe(200));
  [{ id: ids.imports }] = await sql`
    INSERT INTO catalog_imports (name, status, created_by) VALUES ('', 'done', '') RETURNING id`;
  [{ id: ids.discounts }] = await sql`INSERT INTO discounts (code, percent) VALUES ('POLICY', 5) RETURNING id`;
  headers = { ...adminHeaders, cookie: [...shopper.cookies].map((pair) => pair.join("=")).join("; ") };
  putBack = async () => {
    await sql`UPDATE products SET price = ${price}, stock = ${stock} WHERE id = ${productId}`;
    await sql`DELETE FROM text_pages WHERE id = 42`;
    await sql`DELETE FROM catalog_imports WHERE id = ${ids.imports}`;
    await sql`DELETE FROM discounts WHERE id = ${ids.discounts}`;
    await sql`DELETE FROM lab_runs WHERE id = ${ids.runs}`;
  };
});
afterAll(() => putBack());

test("the walk finds every public route", () =>
  expect(paths).toEqual(expect.arrayContaining(Object.keys(NOT_PRIVATE))));

test.each(paths)("%s has its policy, in each language, at the origin and at the edge", async (path) => {
  const real = path.replace(/(orders|jobs|runs|imports|discounts)\/42/, (_, kind) => `${kind}/${ids[kind]}`);
  const match = matchRoute(real);
  const status = writeOnly.includes(path) ? 405 : (NOT_OK[path] ?? 200);
  const wanted = NOT_PRIVATE[path] ?? PRIVATE;
  for (const url of new Set([real, match ? pathTo(match.name, "vi", match.param) : real])) {
    for (const send of [viaOrigin, viaEdge]) {
      const response = await send(url + (QUERIES[path] ?? ""), { headers });
      await response.arrayBuffer();
      expect(response.status, url).toBe(status);
      expect(response.headers.get("cache-control")).toBe(wanted);
      expect(response.headers.has("cdn-cache-control")).toBe(wanted === PAGE);
      if (wanted !== PRIVATE) expect(response.headers.has("set-cookie")).toBe(false);
    }
  }
});

test("every file in public/ is listed as public", () => {
  for (const file of filesIn("public")) expect(matchRoute(file)?.route.policy).toBe("short");
});

test("every file that a page names is immutable, and a wrong hash is a private 404", async () => {
  const html = await (await viaEdge("/products/42")).text();
  const files = new Set(html.match(/\/(_next\/static|img|og)\/[\w./~-]+/g));
  expect([...files].map((file) => file.split(".").at(-1))).toEqual(
    expect.arrayContaining(["js", "css", "webp", "png"]),
  );
  for (const file of files) {
    const [right, wrong] = await Promise.all([viaEdge(file), viaEdge(file.replace(/\.(\w+)$/, "0.$1"))]);
    await Promise.all([right.arrayBuffer(), wrong.arrayBuffer()]);
    expect([file, right.status, right.headers.get("cache-control")]).toEqual([file, 200, IMMUTABLE]);
    expect([file, wrong.status, wrong.headers.get("cache-control")]).toEqual([file, 404, PRIVATE]);
  }
});

test.each([
  ["GET", "/products/999999", 404],
  ["GET", "/products/007", 400],
  ["GET", "/products/abc", 404],
  ["GET", "/products/42/", 308],
  ["GET", "/categories/hats?page=-1", 400],
  ["GET", "/categories/đèn-lồng", 404],
  ["GET", "/không-có", 404],
  ["GET", "/%70roducts/42", 404],
  ["GET", "/problem", 404],
  ["GET", "/_next/image?url=/icon.svg&w=64&q=75", 404],
  ["POST", "/products/42", 405],
  ["DELETE", "/api/admin/sign-out", 405],
])("%s %s is a private %i", async (method, path, status) => {
  const response = await viaEdge(path, { method });
  expect([response.status, response.headers.get("cache-control")]).toEqual([status, PRIVATE]);
  expect(await response.text()).not.toBe("");
});

test.each(["/products/42", "/cart", "/inspect", "/admin", "/products/0"])(
  "the CSP of %s admits each of its inline scripts",
  async (path) => {
    const response = await viaEdge(path, { headers: adminHeaders });
    const scripts = [...(await response.text()).matchAll(/<script([^>]*)>(.*?)<\/script>/gs)];
    const inline = scripts
      .filter(([, attributes, code]) => code && !attributes.includes("ld+json"))
      .map(([, , code]) => code);
    expect(inline).not.toEqual([]);
    const policy = response.headers.get("content-security-policy");
    expect(inline.filter((code) => !policy.includes(hash("sha256", code, "base64")))).toEqual([]);
  },
);
