import { readFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { afterAll, beforeEach, expect, test } from "vitest";
import { connect } from "@/db/client";
import { ROOT } from "@/lib/platform/paths";
import { signInAsAdmin } from "../support/admin";
import { expectAccessible, openPage } from "../support/browser";
import { eventually } from "../support/eventually";
import { startStack } from "../support/launch";

// The settings change every page, so these tests have a shop of their own.
const shop = await startStack({ CATALOG_SIZE: "0", SHOP_CURRENCY: "USD" });
const sql = connect(shop.databaseUrl);
afterAll(() => sql.end().then(shop.stop));

const asAdmin = { headers: { authorization: `Bearer ${shop.adminToken}` } };
const get = (path, init?) => fetch(shop.edgeUrl + path, { redirect: "manual", ...init });
const textOf = async (path, init?) => (await get(path, init)).text();
const call = (method, path, body?) =>
  get(`/api/admin/${path}`, { ...asAdmin, method, body: Buffer.isBuffer(body) ? body : JSON.stringify(body) });
const shows = (path, text) => eventually(async () => expect(await textOf(path), path).toContain(text));

const SHOPPERS_PAGES = ["/", "/sale", "/search", "/search?q=x", "/cart", "/sign-in", "/orders", "/nowhere"];
const MARKET = /market|stall|Chợ|đồng|₫|street\.|[ăơưđạ-ỹ]|lang="vi"|cache-badge|\/inspect/i;
/** Without scripts, and the two class names that a theme is styled by. */
const shownIn = (html) => html.replace(/<script.*?<\/script>|market-drawing|class="stalls/gs, "");

async function addProduct() {
  await sql`INSERT INTO categories (id, slug, name, name_vi) VALUES (1, 'mugs', 'Mugs', '')`;
  await sql`INSERT INTO products (id, sku, name, category_id, price, stock) VALUES (1, 'M', 'Mug', 1, 999, 5)`;
  await shows("/", "Mugs");
}

async function openAsAdmin(path) {
  const page = await openPage({ baseURL: shop.edgeUrl, allowErrors: [/status of (400|409)/] });
  const { cookies } = await signInAsAdmin(shop);
  await page.context().addCookies([...cookies].map(([name, value]) => ({ name, value, url: shop.edgeUrl })));
  await page.goto(path);
  return page;
}

beforeEach(async () => {
  await sql`
    DELETE FROM products; DELETE FROM categories; DELETE FROM text_pages; DELETE FROM shop_settings;
    INSERT INTO shop_settings (name) VALUES ('Between tests')`.simple();
  await shows("/", "Between tests");
  await call("PATCH", "settings", { name: "My shop" });
  await shows("/", "<title>My shop</title>");
});

test("an empty shop says so, in neutral English, and tells its admin what to do", async () => {
  expect(await textOf("/")).toContain("Nothing is for sale yet");
  for (const path of [...SHOPPERS_PAGES, "/feed.xml", "/sitemap.xml", "/sitemaps/pages.xml", "/icon.svg"]) {
    const response = await get(path);
    expect(response.status, path).toBe(path === "/nowhere" ? 404 : 200);
    expect(shownIn(await response.text()), path).not.toMatch(MARKET);
  }
  const dashboard = await textOf("/admin", asAdmin);
  expect(dashboard).toMatch(/<details class="panel" open="">.*0 of 6 steps/);
  expect(dashboard).toContain("Until then, delivery is free");
  for (const [, path] of dashboard.matchAll(/<a href="(\/admin[^"]*)"/g))
    expect((await get(path, asAdmin)).status, path).toBe(200);
  for (const path of ["/admin/jobs/new", "/inspect"]) expect((await get(path, asAdmin)).status, path).toBe(200);
  expect(await textOf("/inspect/tour", asAdmin)).toContain("The tour needs a product");

  await addProduct();
  for (const path of ["/", "/products/1", "/categories/mugs"])
    expect(shownIn(await textOf(path)), path).not.toMatch(MARKET);
});

test("a name set by SQL reaches every page, as text, under a new ETag", async () => {
  await addProduct();
  const paths = [...SHOPPERS_PAGES, "/products/1", "/admin/sign-in", "/feed.xml"];
  await Promise.all(paths.map((path) => textOf(path)));
  const before = await get("/products/1");
  const imageIn = (html) => new URL(/og:image" content="([^"]+)/.exec(html)[1]).pathname;
  const oldImage = imageIn(await before.text());

  await sql`UPDATE shop_settings SET name = 'Fern & <b> $& Co', words = '{"en": {"lead": {}}, "vi": 7}'`;
  for (const path of paths) await shows(path, "Fern &amp; &lt;b&gt; $&amp; Co<");
  const after = await get("/products/1", { headers: { "if-none-match": before.headers.get("etag") } });
  expect(after.status).toBe(200);
  const image = imageIn(await after.text());
  expect((await get(oldImage)).headers.get("location")).toBe(image);
  expect((await get(image)).headers.get("content-type")).toBe("image/png");
});

test.each([
  { on: "en", off: "vi", moves: { "/vi": "/", "/tim-kiem?q=x": "/search?q=x", "/vi/feed.xml": "/feed.xml" } },
  { on: "vi", off: "en", moves: { "/": "/vi", "/cart": "/gio-hang", "/products/1/live": "/san-pham/1/live" } },
])("a shop in $on alone leads there from $off, and never back", async ({ on, off, moves }) => {
  await addProduct();
  await call("PATCH", "settings", { languages: ["en", "vi"] });
  for (const path of Object.keys(moves)) await eventually(async () => expect((await get(path)).status).toBe(200));
  await call("PATCH", "settings", { languages: [on] });
  for (const [from, to] of Object.entries(moves)) {
    await eventually(async () => {
      expect((await get(from)).headers.get("location")).toBe(to);
      const landing = await get(to);
      expect(landing.status).toBe(200);
      expect(shownIn(await landing.text())).not.toMatch(/hreflang/i);
    });
  }
  expect(await textOf("/nowhere")).toContain(`<html lang="${on}"`);
  const sitemap = await (await fetch(`${shop.originUrls[0]}/sitemaps/pages.xml`)).text();
  expect(sitemap.match(/<url>/g)).toHaveLength(3);
  expect(sitemap).not.toContain(off === "en" ? "/sale" : "/khuyen-mai");
});

test("Enter at checkout places the order in a shop with one language", async () => {
  await addProduct();
  await call("PATCH", "settings", { languages: ["en"] });
  const page = await openPage({ baseURL: shop.edgeUrl });
  await page.request.post("/api/cart", { data: { productId: 1, quantity: 1 } });
  await page.goto("/checkout");
  for (const name of ["address", "name", "phone"]) await page.fill(`#${name}`, "0912 345 678");
  await page.keyboard.press("Enter");
  await page.getByText("Your order is placed").waitFor();
});

test("the inspector and the tour are a shopper's only while the shop shows its caching", async () => {
  await addProduct();
  const paths = ["/inspect", "/inspect/tour", "/api/inspect?path=/"];
  for (const path of paths) expect((await get(path)).status, path).toBe(404);
  await call("PATCH", "settings", { showCaching: true });
  await shows("/", "cache-badge");
  for (const path of paths) expect((await get(path)).status, path).toBe(200);
});

test("the admin names and colours the shop, and gives it a logo", async () => {
  await addProduct();
  const page = await openAsAdmin("/admin/settings");
  const picture = (background) => sharp({ create: { width: 300, height: 100, channels: 3, background } }).png();
  expect((await call("PUT", "settings/logo", await picture("white").toBuffer())).status).toBe(422);
  expect((await call("PATCH", "settings", { colour: "red;}" })).status).toBe(400);

  await page.getByLabel("Name", { exact: true }).fill("Fern");
  await page.getByLabel("Colour").fill("#ffe100");
  await page.getByLabel(/^Headline/).fill("Mugs for slow mornings");
  const logo = { name: "logo.png", mimeType: "image/png", buffer: await picture("green").toBuffer() };
  await page.getByLabel(/^Logo/).setInputFiles(logo);
  await page.getByAltText("The logo").waitFor();
  // Another tab's edit outlasts this form's save.
  await call("PATCH", "settings", { words: { en: { lead: "Made by hand." } } });
  await page.getByRole("button", { name: "Save settings" }).click();
  await page.getByRole("status").waitFor();
  await expectAccessible(page);

  await shows("/", "Mugs for slow mornings</h1><p>Made by hand.");
  await page.goto("/");
  expect(await page.getByAltText("Fern").getAttribute("width")).toMatch(/^10\d$/);
  expect(await page.locator(".hero").evaluate((hero) => getComputedStyle(hero).backgroundColor)).toBe(
    "rgb(255, 225, 0)",
  );
  expect((await get(await page.locator("link[rel=icon]").getAttribute("href"))).status).toBe(200);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await expectAccessible(page);
  }
});

test("the admin writes, orders and removes text pages, and the edge follows", async () => {
  await call("PATCH", "settings", { languages: ["en", "vi"] });
  const terms = await (await call("POST", "pages", { title: "Terms", body: "Be fair.", titleVi: "Điều khoản" })).json();
  expect((await call("POST", "pages", { title: "terms" })).status).toBe(409);
  await shows("/trang/terms", "Điều khoản</h1><div><p>Be fair.");
  await eventually(async () => expect((await get("/pages/terms")).headers.get("cache-status")).toMatch(/hit/));
  expect(await (await fetch(`${shop.originUrls[0]}/sitemaps/pages.xml`)).text()).toContain("/pages/terms<");

  const page = await openAsAdmin(`/admin/pages/${terms.id}`);
  await page.getByLabel("Text", { exact: true }).fill("Be **kind**.");
  await sql`UPDATE text_pages SET body = 'Be quick.'`;
  await shows("/pages/terms", "Be quick.");
  await page.getByRole("button", { name: "Save changes" }).click();
  await page.getByText("changed while you were editing").waitFor();
  await page.getByText("Changed meanwhile to: Be quick.").waitFor();
  await page.getByRole("button", { name: "Save changes" }).click();
  await page.getByRole("status").waitFor();
  await shows("/pages/terms", "<strong>kind</strong>");

  await page.goto("/admin/pages/new");
  await page.getByLabel("Title", { exact: true }).fill("About us");
  await page.getByRole("button", { name: "Add page" }).dblclick();
  await page.getByRole("status").waitFor();
  await page.goto("/admin/pages");
  await page.getByRole("button", { name: "Move About us up" }).click();
  await shows("/", '<a href="/pages/about-us">About us</a></li><li><a href="/pages/terms">');
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Remove Terms" }).click();
  await eventually(async () => expect((await get("/pages/terms")).status).toBe(404));
  await eventually(async () => expect(await textOf("/")).not.toContain("/pages/terms"));
});

test("a shop from before the settings keeps the market's name and look", async () => {
  const migration = readFileSync(join(ROOT, "db/migrations/0024_own_shop.sql"), "utf8");
  const [settings] = await sql.begin(async (tx) => {
    // Its `catalog_seeded` has a row, as that of any shop that has been started.
    await tx.unsafe(`CREATE SCHEMA upgraded; SET LOCAL search_path = upgraded, public; ${migration}`).simple();
    const rows = await tx`SELECT * FROM upgraded.shop_settings`;
    await tx`DROP SCHEMA upgraded CASCADE`;
    return rows;
  });
  expect(settings).toMatchObject({ name: "Chợ Phố", theme: "market", languages: ["en", "vi"], showCaching: true });
});

test("a changed slug leads to the new one, until it is used again or its owner is gone", async () => {
  await addProduct();
  await sql`
    INSERT INTO product_groups (id, slug, name) VALUES (1, 'mugs', 'Mug'); UPDATE products SET group_id = 1;
    INSERT INTO text_pages (slug, title) VALUES ('mugs', 'Mugs')`.simple();
  const owners = { product_groups: "/products", categories: "/categories", text_pages: "/pages" };
  for (const [table, base] of Object.entries(owners)) {
    const answers = (slug, status, target?) =>
      eventually(async () => {
        const response = await get(`${base}/${slug}`);
        expect([response.status, response.headers.get("location")]).toEqual([
          status,
          target ? `${base}/${target}` : null,
        ]);
      });
    await answers("mugs", 200);
    for (const slug of ["cups", "beakers"]) {
      await sql`UPDATE ${sql(table)} SET slug = ${slug}`;
      await answers("mugs", 308, slug);
    }
    await sql`UPDATE ${sql(table)} SET slug = 'mugs'`;
    await answers("cups", 308, "mugs");
    await answers("mugs", 200);
    if (table === "categories") await sql`DELETE FROM products`;
    await sql`DELETE FROM ${sql(table)}`;
    await answers("cups", 404);
  }
});

test("the editor saves the longest texts that an import takes, and search engines get no placeholder", async () => {
  await addProduct();
  const texts = { name: "ữ".repeat(500), sku: "S".repeat(500), description: "ữ".repeat(200_000) };
  expect((await call("PATCH", "products/1", texts)).status).toBe(200);
  expect(await sql`SELECT name, sku, description FROM products`).toEqual([texts]);
  expect(await textOf("/feed.xml")).toMatch(/<item>(?!.*image_link)/);
  expect(await textOf("/products/1")).not.toMatch(/"image":"[^"]*placeholder/);
});

test("the admin's bar is one row on a desktop, and two on a phone", async () => {
  const page = await openAsAdmin("/admin/settings");
  for (const [width, height] of [
    [1280, 60],
    [320, 110],
  ]) {
    await page.setViewportSize({ width, height: 700 });
    expect((await page.locator(".admin-bar").boundingBox())?.height).toBeLessThan(height);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
});
